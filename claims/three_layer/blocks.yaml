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
      Proved at every size, between any two directions. The first formula splits the Hessian of the loss, for any smooth
      output. The second gives this network's slope g and its own Hessian, which is the square bracket. The library's code
      is run on symbols at (k, m, p) = (3, 3, 2), and its form for other links and losses is sampled up to (4, 6, 3).
    check:
      - for: {n: size, f: function(n), y: real, x: vector(n), u: vector(n), v: vector(n)}
        formula: >-
          Differential((f(x) - y)**2/2, x, u, v)
          == Differential(f(x), x, u)*Differential(f(x), x, v) + (f(x) - y)*Differential(f(x), x, u, v)
      - for:
          m: size
          p: size
          Vx: vector(m)
          Ux: vector(p)
          b: vector(m)
          A: matrix(p, m)
          c: vector(p)
          alpha: vector(m)
          beta: vector(p)
          a0: real
          u1: vector(m)
          u2: vector(p)
          v1: vector(m)
          v2: vector(p)
        let:
          h: Vx + b
          q: hadamard(h, h) - ones(m)
          r: Ux + A @ q + c
          f: a0 + dot(alpha, q) + dot(beta, hadamard(r, r) - ones(p))
          w: alpha + 2*A.T @ hadamard(beta, r)
          C(x1, x2): 2*A @ hadamard(h, x1) + x2
          along(e, x1, x2): Differential(e, Vx, x1) + Differential(e, Ux, x2)
        formula:
          - along(f, u1, u2) == dot(2*hadamard(h, w), u1) + dot(2*hadamard(beta, r), u2)
          - >-
            along(along(f, u1, u2), v1, v2)
            == 2*dot(C(u1, u2), hadamard(beta, C(v1, v2))) + dot(u1, hadamard(2*w, v1))
    crosscheck:
      - checks.three_layer.geometry.blocks:link_hessian_on_symbols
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
      Proved at every size and for every n, between any two directions X and Y of the weights on ξ. An example's loss
      is any smooth function of its pre-activations and of z, which covers every link, loss and teacher, since only
      two derivatives at one point enter. The library is sampled up to (k, m, p) = (4, 6, 3) with four orthogonal
      coordinates, for five links. It concerns a fresh probe at a fixed state: not the Hessian on the training data, nor
      the Hessian at a conditioned critical point.
    uses: [wishart.link-hessian]
    check:
      for:
        n: size
        q: size
        k: size
        d: size
        loss: function(q + k)
        z: sequence(vector(k))
        xi: sequence(vector(d))
        W: matrix(q, k)
        W_perp: matrix(q, d)
        X: matrix(q, d)
        Y: matrix(q, d)
      let:
        mean_loss: Sum(loss(block([[W @ z[i] + W_perp @ xi[i]], [z[i]]])), (i, 1, n))/n
        first: block([[eye(q)], [zeros(k, q)]])
        T(z): first.T @ hessian(loss, block([[W @ z], [z]])) @ first
      formula: >-
        Subs(Differential(mean_loss, W_perp, X, Y), W_perp, zeros(q, d))
        == Sum(dot(X @ xi[i], T(z[i]) @ Y @ xi[i]), (i, 1, n))/n
    crosscheck:
      - checks.three_layer.geometry.blocks:fresh_identity
      - checks.three_layer.amendments:outside_the_span
