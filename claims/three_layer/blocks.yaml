paper: Three-layer learning
claims:
  - id: wishart.link-hessian
    title: The per-example block
    status: proved
    source: What is in the public research package
    statement: |
      For the quadratic network, let $T$ be the Hessian of one example's loss $\tfrac12 (f - y)^2$ in the
      pre-activations $(Vx, Ux)$. With $h = Vx + b$, $w = \alpha + 2 A^\top (\beta \odot r)$,
      $g = (2 h \odot w,\; 2 \beta \odot r)$ and $C = [\,2 A \operatorname{diag}(h),\; I\,]$,
      $$T = g g^\top + (f - y) \big[\, 2\, C^\top \operatorname{diag}(\beta)\, C + \operatorname{diag}(2w, 0) \,\big].$$
    note: The paper names an analytic link Hessian without printing it. The formula is derived from its model.
    scope: >
      Proved with every parameter, the input and the target symbolic at (k, m, p) = (3, 3, 2), and so at all smaller
      sizes; the library's own code is run on the symbols too. Its form for other links and losses is sampled up to (4, 6, 3).
    check:
      - checks.three_layer.geometry.blocks:link_hessian_proof
      - checks.three_layer.geometry.blocks:link_hessian
      - checks.three_layer.geometry.blocks:link_hessian_by_autodiff

  - id: wishart.fresh-identity
    title: The fresh Hessian is block Wishart
    status: proved
    source: The physical closure
    statement: |
      Fix the network, with a twice differentiable link and loss. Split each example of an independent standard
      Gaussian probe as $x_i = (z_i, \xi_i)$, where the target depends on the teacher coordinates $z_i$ alone.
      Suppose that the rows of $V$ and $U$ lie in the teacher's span. Then the Hessian of the mean loss in the
      direct weights on $\xi$ is
      $$H_\perp = \frac1n \sum_{i=1}^n T(z_i) \otimes \xi_i \xi_i^\top.$$
      The blocks are free of the $\xi_i$, so given the $z_i$ this is a matrix-weighted block Wishart matrix.
    amended: >
      The paper says this of any fixed state. Off the teacher's span the sum keeps its form, but $T$ depends on
      $\xi$. For $f = (z + \xi)^2$ and the target 0, the mean of $T \xi^2$ given $z$ is $6z^2 + 18$, where a block
      that is free of $\xi$ would give the mean of $T$, $6z^2 + 6$. One gradient step in the ambient space is enough
      to leave the span.
    note: >
      For general weights, condition on the span of the teacher's and the student's rows together, as the closure's
      claims do.
    scope: >
      Proved with every parameter symbolic at (k, m, p) = (3, 3, 2) with two orthogonal coordinates. Sampled up to
      (4, 6, 3) with four, for five links. It concerns a fresh probe at a fixed state: not the Hessian on the training
      data, nor the Hessian at a conditioned critical point.
    uses: [wishart.link-hessian]
    check:
      - checks.three_layer.geometry.blocks:fresh_identity_proof
      - checks.three_layer.geometry.blocks:fresh_identity
    crosscheck: checks.three_layer.amendments:outside_the_span
