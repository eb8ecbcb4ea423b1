paper: Three-layer learning
let:  # f is the network and y the teacher, as vectors. P projects on the degrees up to R.
  tail(g): g - P @ g
  risk: norm(f(theta) - y)**2/2
  risk_R: norm(P @ (f(theta) - y))**2/2
  epsilon0: norm(tail(f(theta) - y))
  epsilon1: opnorm(tail(jacobian(f, theta)))
claims:
  - id: tails.risk
    title: The risk beyond degree R
    status: proved
    source: What extends beyond quadratic activations
    statement: |
      Put a link $\sigma$ in place of $x^2 - 1$ in both layers, with $f_\theta$ and $f_\star$ in $L^2$ of the Gaussian
      measure. Let $P_R$ keep the Hermite degrees up to $R$, let $\mathcal{R}_R = \tfrac12 \|P_R (f_\theta - f_\star)\|^2$,
      and let $\varepsilon_0 = \|(I - P_R)(f_\theta - f_\star)\|$. Then
      $$\mathcal{R} - \mathcal{R}_R = \tfrac12\, \varepsilon_0^2.$$
    scope: >
      Proved for every orthogonal projector on a space of any finite dimension. That covers L², since the functions
      involved and their images under P_R span a finite space that P_R maps into itself. The crosschecks test that
      P_R is such a projector, and compare the library with another quadrature: for tanh, softplus, erf and a saturated
      quadratic, at R = 2, 4 and 8, up to (k, m, p) = (1, 3, 2) and once at (2, 2, 1).
    check:
      for:
        d: size
        n: size
        f: function(d, n)
        y: vector(n)
        P: symmetric(n)
        theta: vector(d)
      given: P @ P == P
      formula: risk - risk_R == epsilon0**2/2
    crosscheck:
      - checks.three_layer.geometry.tails:projector
      - checks.three_layer.geometry.tails:risk
      - checks.three_layer.geometry.tails:refinement

  - id: tails.gradient
    title: The gradient beyond degree R
    status: proved
    source: What extends beyond quadratic activations
    statement: |
      Suppose that $f_\star \in L^2$ and that $\theta \mapsto f_\theta$ is continuously differentiable into $L^2$,
      and let $\varepsilon_1 = \|(I - P_R)\, Df_\theta\|_{\mathrm{op}}$. Then
      $$\|\nabla \mathcal{R} - \nabla \mathcal{R}_R\| \le \varepsilon_0\, \varepsilon_1.$$
    note: The paper speaks of a general link, and leaves the differentiability implicit.
    scope: >
      Proved for every smooth map into a space of finite dimension, with any number of parameters. Both sides depend
      only on the value and the derivative of f at θ, so its Taylor polynomial stands in for it, and that takes its
      values in a finite part of L², as in tails.risk. The library is sampled on the same networks as there.
    uses: [tails.risk]
    check:
      for: {d: size, n: size, f: 'function(d, n)', y: vector(n), P: symmetric(n), theta: vector(d)}
      given: P @ P == P
      formula:
        - Gradient(risk, theta) - Gradient(risk_R, theta) == tail(jacobian(f, theta)).T @ tail(f(theta) - y)
        - norm(Gradient(risk, theta) - Gradient(risk_R, theta)) <= epsilon0*epsilon1
    crosscheck: checks.three_layer.geometry.tails:gradient

  - id: tails.hessian
    title: The Hessian beyond degree R
    status: proved
    source: What extends beyond quadratic activations
    statement: |
      Suppose that $f_\star \in L^2$ and that $\theta \mapsto f_\theta$ is twice continuously differentiable into
      $L^2$, and let $\varepsilon_2$ be the supremum of $\|(I - P_R)\, D^2 f_\theta[u, v]\|$ over unit vectors $u$
      and $v$. Then
      $$\|\nabla^2 \mathcal{R} - \nabla^2 \mathcal{R}_R\|_{\mathrm{op}} \le \varepsilon_1^2 + \varepsilon_0\, \varepsilon_2.$$
    amended: >
      The paper states the bound for a general link. ReLU has no second derivative in $L^2$, and the bound is false
      with the one that it has almost everywhere, which is zero. For $f = \max(z + b, 0)$ at $b = 0$, the teacher
      $2f$ and $R = 0$, the Hessians in $b$ differ by $\tfrac14 + \tfrac1{2\pi}$, where that bound is $\tfrac14$.
    note: A $C^2$ link whose first two derivatives grow at most polynomially meets the hypothesis.
    scope: >
      Proved between any two unit vectors u and v, and the supremum over them is the operator norm, with ε₂ any bound on the tail
      of D²f[u, v]. The Taylor polynomial of degree two stands in for f, as in tails.gradient. The library is sampled
      on the same networks as there, with a value that is attained in place of the supremum ε₂.
    uses: [tails.gradient]
    check:
      for:
        d: size
        n: size
        f: function(d, n)
        y: vector(n)
        P: symmetric(n)
        theta: vector(d)
        u: vector(d)
        v: vector(d)
        epsilon2: real
      let:
        first: dot(tail(jacobian(f, theta)) @ u, tail(jacobian(f, theta)) @ v)
        second: dot(tail(f(theta) - y), tail(Differential(f(theta), theta, u, v)))
      given:
        - P @ P == P
        - norm(u) == 1
        - norm(v) == 1
        - norm(tail(Differential(f(theta), theta, u, v))) <= epsilon2
      formula:
        - Differential(risk - risk_R, theta, u, v) == first + second
        - first <= epsilon1**2
        - second <= epsilon0*epsilon2
        - Differential(risk - risk_R, theta, u, v) <= epsilon1**2 + epsilon0*epsilon2
    crosscheck:
      - checks.three_layer.geometry.tails:hessian
      - checks.three_layer.amendments:relu_hessian

  - id: tails.transfer
    title: The finite theory carries over to smooth links
    status: proved
    source: What extends beyond quadratic activations
    statement: |
      Suppose that $f_\star \in L^2$, that $\theta \mapsto f_\theta$ is twice continuously differentiable into
      $L^2$, and that $\varepsilon_0, \varepsilon_1, \varepsilon_2 \to 0$ as $R \to \infty$. Then $\mathcal{R}_R$,
      its gradient and its Hessian converge to those of $\mathcal{R}$.
    note: >
      At a fixed θ the second hypothesis follows from the first, as only finitely many functions in L² are involved.
      It has force when the tails must be small at a given R, or uniformly along a trajectory.
    scope: >
      Proved as a limit is defined: for any δ > 0, once the three tails are at most √(δ/2), the risks, the gradients
      and the Hessians differ by at most δ. The hypotheses on those three differences are the claims that this one uses.
      For one random network each with tanh, softplus and erf, at (k, m, p) = (1, 2, 1) with weights under ½, the
      crosscheck sees the library's bound fall at each doubling of R from 2 to 64. This concerns the population only,
      and transfers no random-matrix result.
    uses: [tails.risk, tails.gradient, tails.hessian]
    see: [tails.blocks-unbounded]
    check:
      for: {delta: positive, epsilon0: real, epsilon1: real, epsilon2: real, risks: real, gradients: real, hessians: real}
      given:
        - 0 <= epsilon0 <= sqrt(delta/2)
        - 0 <= epsilon1 <= sqrt(delta/2)
        - 0 <= epsilon2 <= sqrt(delta/2)
        - risks == epsilon0**2/2
        - gradients <= epsilon0*epsilon1
        - hessians <= epsilon1**2 + epsilon0*epsilon2
      formula: [risks <= delta, gradients <= delta, hessians <= delta]
    crosscheck: checks.three_layer.geometry.tails:transfer

  - id: tails.quadratic
    title: The quadratic network has no tails
    status: proved
    source: What extends beyond quadratic activations
    statement: |
      For the link $x^2 - 1$ and a teacher of degree at most four, $\varepsilon_0 = \varepsilon_1 = \varepsilon_2 = 0$
      at $R = 4$.
    amended: The paper puts no condition on the teacher. For $f_\star = \mathrm{He}_5$, $\varepsilon_0^2 = 120$.
    scope: >
      Proved for every smooth map into the range of the projector, at every size. The columns of B are the He_γ with
      |γ| ≤ 4, which span the network by hermite.degree-four, and the teacher by hypothesis. The library's quadrature is
      sampled up to (k, m, p) = (2, 3, 2).
    uses: [hermite.degree-four]
    check:
      for:
        d: size
        n: size
        k: size
        c: function(d, k)
        c_star: vector(k)
        P: symmetric(n)
        B: matrix(n, k)
        theta: vector(d)
        u: vector(d)
        v: vector(d)
      given: P @ B == B
      formula:
        - tail(B @ c(theta) - B @ c_star) == 0
        - tail(Differential(B @ c(theta), theta, u)) == 0
        - tail(Differential(B @ c(theta), theta, u, v)) == 0
    crosscheck:
      - checks.three_layer.geometry.tails:quadratic
      - checks.three_layer.amendments:quintic_teacher

  - id: tails.blocks-unbounded
    title: Small tails do not bound the blocks
    status: proved
    source: What extends beyond quadratic activations
    statement: |
      The per-example block $T$ can be unbounded although all three tails vanish. Take the quadratic network at
      $k = m = p = 1$ with $V = A = \beta = 1$, every other parameter zero, and the target $y = 0$. Then
      $$T_{VV}(z) = 28 z^6 - 60 z^4 + 24 z^2,$$
      which is at least $z^6$ for $|z| \ge 2$.
    scope: >
      One exact witness, which is all that the statement needs. Its tails vanish by tails.quadratic.
    uses: [tails.quadratic, wishart.link-hessian]
    check:
      for: {z: real}
      let:
        output(h): (h**2 - 1)**2 - 1
        T_VV: Subs(Derivative(output(h)**2/2, h, 2), h, z)
      formula:
        - T_VV == 28*z**6 - 60*z**4 + 24*z**2
        - Abs(z) < 2 or T_VV >= z**6
    crosscheck: checks.three_layer.geometry.blocks:unbounded
