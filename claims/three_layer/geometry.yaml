paper: Three-layer learning
let:
  # The network
  square(x): hadamard(x, x)
  q(z): square(V @ z + b) - ones(m)
  network(z, U, A, c, beta, a0): a0 + dot(alpha, q(z)) + dot(beta, square(U @ z + A @ q(z) + c) - ones(p))

  # The risk, for any map c from the parameters to the coefficients
  J: jacobian(c, theta)
  risk: dot(c(theta) - c_star, D @ (c(theta) - c_star))/2
  H_res(u, v): dot(D @ (c(theta) - c_star), Differential(c(theta), theta, u, v))

  # The witnesses, at k = m = p = 1. The vector w is (V, b, U, A, c, alpha, beta, a0).
  point(w1, w2, w3, w4, w5, w6, w7, w8): >-
    w1*basis(8, 1) + w2*basis(8, 2) + w3*basis(8, 3) + w4*basis(8, 4)
    + w5*basis(8, 5) + w6*basis(8, 6) + w7*basis(8, 7) + w8*basis(8, 8)
  inner(w, z): (w[1]*z + w[2])**2 - 1
  output(w, z): w[8] + w[6]*inner(w, z) + w[7]*((w[3]*z + w[4]*inner(w, z) + w[5])**2 - 1)
  # The Hermite coefficients of r, and then of the output. Each witness first proves that they are right.
  r0(w): w[4]*(w[1]**2 + w[2]**2 - 1) + w[5]
  r1(w): w[3] + 2*w[4]*w[1]*w[2]
  r2(w): w[4]*w[1]**2
  c0(w): w[8] + w[6]*(w[1]**2 + w[2]**2 - 1) + w[7]*(r0(w)**2 + r1(w)**2 + 2*r2(w)**2 - 1)
  c1(w): 2*w[6]*w[1]*w[2] + 2*w[7]*r1(w)*(r0(w) + 2*r2(w))
  c2(w): w[6]*w[1]**2 + w[7]*(r1(w)**2 + 2*r0(w)*r2(w) + 4*r2(w)**2)
  c3(w): 2*w[7]*r1(w)*r2(w)
  c4(w): w[7]*r2(w)**2
  expansion(w, z): c0(w) + c1(w)*z + c2(w)*(z**2 - 1) + c3(w)*(z**3 - 3*z) + c4(w)*(z**4 - 6*z**2 + 3)
  # For a student s and a teacher t: the mean of (f_s - f_t) f_w, and the residual curvature along u
  pairing(s, t, w): >-
    (c0(s) - c0(t))*c0(w) + (c1(s) - c1(t))*c1(w) + 2*(c2(s) - c2(t))*c2(w)
    + 6*(c3(s) - c3(t))*c3(w) + 24*(c4(s) - c4(t))*c4(w)
  curvature(s, t, u): Subs(Differential(pairing(s, t, w), w, u, u), w, s)
  # Each degree has one row of J. So the range of S_2 is a line, along the row of degree 2 less the earlier ones.
  row0(s): Subs(Gradient(c0(w), w), w, s)
  row1(s): Subs(Gradient(c1(w), w), w, s)
  row2(s): Subs(Gradient(c2(w), w), w, s)
  less(x, y): x - dot(x, y)/dot(y, y)*y
  residualised(s): less(less(row2(s), row0(s)), less(row1(s), row0(s)))
  lambda_plus(u): 2*dot(u, u)
  rho(s, t, u): Abs(curvature(s, t, u))/dot(u, u)
  # The rate at which E_2 changes under gradient flow, and the part of it that E_2 drives
  rate(s, t): -2*(c2(s) - c2(t))*dot(row2(s), Subs(Gradient(pairing(s, t, w), w), w, s))
  own_rate(s, t): -4*(c2(s) - c2(t))**2*dot(row2(s), row2(s))
claims:
  - id: hermite.degree-four
    title: The network is a quartic
    status: proved
    source: The model used as the exact testbed
    statement: |
      Let $q = (Vz + b)^{\odot 2} - 1$, $r = Uz + Aq + c$ and
      $f_\theta(z) = a_0 + \alpha^\top q + \beta^\top (r^{\odot 2} - 1)$, with $z \in \mathbb{R}^k$ and hidden
      widths $m$ and $p$. Then $f_\theta$ is a polynomial in $z$ of degree at most four. Its part of degree four is
      $$\sum_j \beta_j \Big(\sum_i A_{ji} (Vz)_i^2\Big)^2,$$
      so the degree is exactly four for generic $\theta$.
    amended: >
      The paper gives the degree as four, which fails where two second-layer units cancel. With $k = m = 1$,
      $U = (1, 2)$, $\beta = (1, -1)$ and every other parameter 1, the network is $-2z^3 - 6z^2 + 1$.
    scope: >
      Proved at every size. The fifth derivative along every line vanishes, and the fourth along a ray gives the part of
      degree four. That part is a polynomial in θ which is not zero where every parameter is 1, and so it is not zero for
      generic θ. The library's expansion is sampled up to (k, m, p) = (4, 5, 3), and checked once at (5, 6, 3).
    check:
      for:
        k: size
        m: size
        p: size
        V: matrix(m, k)
        b: vector(m)
        U: matrix(p, k)
        A: matrix(p, m)
        c: vector(p)
        alpha: vector(m)
        beta: vector(p)
        a0: real
        z: vector(k)
        x: vector(k)
      let:
        f(z): network(z, U, A, c, beta, a0)
        top(z, V, A, beta): dot(beta, square(A @ square(V @ z)))
      formula:
        - Differential(f(x), x, z, z, z, z, z) == 0
        - Differential(f(x), x, z, z, z, z)/24 == top(z, V, A, beta)
        - top(ones(k), ones(m, k), ones(p, m), ones(p)) == p*m**2*k**4
    crosscheck:
      - checks.three_layer.geometry.risk:degree_four
      - checks.three_layer.amendments:cubic_network

  - id: hermite.risk-sum
    title: The risk is a finite sum
    status: proved
    source: The model used as the exact testbed
    statement: |
      Let $z$ be standard Gaussian, $c_\gamma = \mathbb{E}[f_\theta\, \mathrm{He}_\gamma]/\gamma!$, and let the
      teacher $f_\star$ be a polynomial of degree at most four, with coefficients $c_{\star,\gamma}$. Then
      $$\mathcal{R}(\theta) = \tfrac12\, \mathbb{E}\big[(f_\theta - f_\star)^2\big]
      = \tfrac12 \sum_{|\gamma| \le 4} \gamma!\, (c_\gamma - c_{\star,\gamma})^2.$$
    amended: >
      The paper puts no condition on the teacher. One of higher degree adds a constant that the sum misses: for the
      zero network and $f_\star = \mathrm{He}_5$, the risk is 60 and the sum is 0. The gradient and the Hessian are
      unaffected.
    scope: >
      Proved for any finite family h of orthogonal random variables, and any two combinations of them. The He_γ with
      |γ| ≤ 4 are such a family, with D = diag(γ!), and they span the polynomials of degree at most four. The
      crosschecks test their orthogonality, and sample the library up to (k, m, p) = (4, 5, 3) against Gauss–Hermite
      quadrature, with dead units, repeated rows and exact interpolation among the inputs.
    uses: [hermite.degree-four]
    check:
      for: {n: size, h: random(vector(n)), x: vector(n), y: vector(n)}
      let:
        D: Expectation(outer(h, h))
        coefficients(g): inv(D) @ Expectation(g*h)
        f: dot(x, h)
        f_star: dot(y, h)
        error: coefficients(f) - coefficients(f_star)
      given: det(D) != 0
      formula: Expectation((f - f_star)**2)/2 == dot(error, D @ error)/2
    crosscheck:
      - checks.three_layer.geometry.tails:projector
      - checks.three_layer.geometry.risk:risk_sum
      - checks.three_layer.amendments:quintic_teacher

  - id: hermite.gradient
    title: The gradient from the Jacobian
    status: proved
    source: The model used as the exact testbed
    statement: |
      Let $c(\theta)$ and $c_\star$ hold the Hermite coefficients of the quadratic network and of a teacher of
      degree at most four. With $J = \partial c/\partial\theta$ and $D = \operatorname{diag}(\gamma!)$, the whole
      gradient of the risk $\mathcal{R} = \tfrac12 (c - c_\star)^\top D\, (c - c_\star)$ is
      $$\nabla \mathcal{R} = J^\top D\, (c - c_\star).$$
    scope: >
      Proved for every smooth map c and every symmetric D, at every size. The Hermite coefficients are polynomials in
      θ, and so are such a map. The library is sampled up to (k, m, p) = (4, 5, 3), and checked once at (5, 4, 3).
    uses: [hermite.risk-sum]
    check:
      for: {d: size, n: size, c: 'function(d, n)', c_star: vector(n), D: symmetric(n), theta: vector(d)}
      formula: Gradient(risk, theta) == J.T @ D @ (c(theta) - c_star)
    crosscheck: checks.three_layer.geometry.risk:gradient

  - id: hermite.hessian-split
    title: The Hessian's two terms
    status: proved
    source: The model used as the exact testbed
    statement: |
      With $J = \partial c/\partial\theta$ and $D = \operatorname{diag}(\gamma!)$, the Hessian of
      $\mathcal{R} = \tfrac12 (c - c_\star)^\top D\, (c - c_\star)$ is the Gauss–Newton matrix plus the residual
      curvature $H_{\mathrm{res}}$:
      $$\nabla^2 \mathcal{R} = J^\top D J + H_{\mathrm{res}}, \qquad
      H_{\mathrm{res}} = \sum_\gamma \gamma!\, (c_\gamma - c_{\star,\gamma})\, \nabla^2 c_\gamma.$$
    scope: >
      Proved between any two directions u and v, for every smooth map c and every symmetric D, at every size.
      The library is sampled up to (k, m, p) = (4, 5, 3), and checked once at (4, 6, 3).
    uses: [hermite.gradient]
    check:
      for:
        d: size
        n: size
        c: function(d, n)
        c_star: vector(n)
        D: symmetric(n)
        theta: vector(d)
        u: vector(d)
        v: vector(d)
      formula: Differential(risk, theta, u, v) == dot(u, J.T @ D @ J @ v) + H_res(u, v)
    crosscheck: checks.three_layer.geometry.risk:hessian_split

  - id: hermite.residual-indefinite
    title: Residual curvature has no fixed sign
    status: proved
    source: The model used as the exact testbed
    statement: |
      $H_{\mathrm{res}}$ can have eigenvalues of both signs, as it has at $k = m = p = 1$ for the student
      $(V, b, U, A, c, \alpha, \beta, a_0) = (1, 0, 0, 0, 0, 1, 0, 1)$, which is $z^2$, and the teacher $3 - 2z^2$.
      Wherever $f_\theta = f_\star$ it is zero, and the Hessian is the Gauss–Newton matrix.
    scope: >
      Both signs are shown by the exact witness. The vanishing is proved at every size, for the map c of
      hermite.hessian-split. The library is compared with the witness, and sampled up to (k, m, p) = (4, 5, 3).
    uses: [hermite.hessian-split]
    check:
      - for: {w: vector(8), z: real}
        let:
          student: point(1, 0, 0, 0, 0, 1, 0, 1)
          teacher: point(1, 0, 0, 0, 0, -2, 0, 1)
        formula:
          - output(w, z) == expansion(w, z)
          - output(student, z) == z**2 and output(teacher, z) == 3 - 2*z**2
          - curvature(student, teacher, point(1, 0, 0, 0, 0, 0, 0, 0)) > 0
          - curvature(student, teacher, point(1, 0, 0, 0, 0, -1, 0, 0)) < 0
      - for:
          d: size
          n: size
          c: function(d, n)
          c_star: vector(n)
          D: symmetric(n)
          theta: vector(d)
          u: vector(d)
          v: vector(d)
        given: c_star == c(theta)
        formula:
          - H_res(u, v) == 0
          - Differential(risk, theta, u, v) == dot(u, J.T @ D @ J @ v)
    crosscheck:
      - checks.three_layer.geometry.risk:residual_indefinite
      - checks.three_layer.geometry.risk:residual_vanishes

  - id: hermite.schur-psd
    title: The Schur sectors
    status: proved
    source: The model used as the exact testbed
    statement: |
      Let $M_r$ be the rows of degree $r$ in $D^{1/2} J$, and let $\overline{M}_r$ be $M_r$ times the orthogonal
      projector on the common kernel of $M_0, \dots, M_{r-1}$. For $r = 2, 3, 4$,
      $$S_r = \overline{M}_r^\top \overline{M}_r \succeq 0.$$
    note: >
      The paper does not define residualising. It is read here as this projection, in parameter space.
    scope: >
      Proved at every size, for any matrix Π in place of the projector. Any Gram matrix is positive semidefinite, so
      the weight lies on the library's S being this one. Up to (k, m, p) = (4, 4, 3), its S, rank and λ⁺ are compared
      with elimination over the rationals wherever the rows involved have condition number under 10⁶, and with exact
      ranks and a QR factorisation at (4, 6, 3).
    uses: [hermite.degree-four]
    check:
      for: {d: size, n: size, M_r: 'matrix(n, d)', Pi: 'matrix(d, d)'}
      formula: (M_r @ Pi).T @ (M_r @ Pi) >> 0
    crosscheck:
      - checks.three_layer.geometry.certificate:schur_psd
      - checks.three_layer.geometry.certificate:ill_conditioned

  - id: hermite.certificate
    title: The curvature certificate
    status: proved
    source: The model used as the exact testbed
    statement: |
      Let $\nabla^2 \mathcal{R} = J^\top D J + H_{\mathrm{res}}$, let $S_r$ be the Schur sector of degree $r$, and
      suppose that $S_r \neq 0$. Let $Q_r$ be an orthonormal basis of its range, $\lambda_{\min}^+(S_r)$ its least
      positive eigenvalue, and $\rho_r = \|Q_r^\top H_{\mathrm{res}}\, Q_r\|_{\mathrm{op}}$. Then
      $$\lambda_{\min}\big(Q_r^\top\, \nabla^2 \mathcal{R}\; Q_r\big) \ge \lambda_{\min}^+(S_r) - \rho_r.$$
    amended: >
      The paper defines neither $Q_r$ nor $\rho_r$ in full, and does not ask that $S_r \neq 0$. Where $A = 0$, as
      for the student $z^2$, $S_4$ is zero and has no positive eigenvalue. Four other readings make the inequality
      false, and each is a control: residual curvature from degree $r$ alone; $Q_r$ spanning the whole kernel of the
      earlier degrees; $\rho_r$ as the largest eigenvalue; and $\lambda^+$ taken before residualising.
    scope: >
      Proved for matrices of every size. The rows of D^½J are split into those of lower degree, those of degree r and
      those of higher degree, with a zero row if there are none. Π is any orthogonal projector, H any symmetric matrix,
      and Q any orthonormal columns in the range of S, so that Qᵀ = XS. The second formula shows that, if they span the
      range, each eigenvalue of QᵀSQ is a positive eigenvalue of S, and so at least λ⁺. The crosschecks test that the
      library's sectors meet these hypotheses, and compare its numbers with exact elimination up to
      (k, m, p) = (4, 4, 3) and on ill-conditioned sectors at the experiment's (4, 6, 3). It bounds curvature on one
      subspace at one point, and says nothing of a trajectory.
    uses: [hermite.hessian-split, hermite.schur-psd]
    check:
      - for:
          d: size
          k: size
          a: size
          b: size
          c: size
          M_below: matrix(a, d)
          M_r: matrix(b, d)
          M_above: matrix(c, d)
          Pi: symmetric(d)
          H: symmetric(d)
          Q: matrix(d, k)
          X: matrix(k, d)
        let:
          S: (M_r @ Pi).T @ (M_r @ Pi)
          hessian_R: M_below.T @ M_below + M_r.T @ M_r + M_above.T @ M_above + H
          lambda_plus: lambda_min(Q.T @ S @ Q)
          rho: opnorm(Q.T @ H @ Q)
        given: [Pi @ Pi == Pi, Q.T @ Q == eye(k), Q.T == X @ S]
        formula:
          - Pi @ Q == Q
          - Q.T @ hessian_R @ Q >> Q.T @ S @ Q + Q.T @ H @ Q
          - lambda_min(Q.T @ hessian_R @ Q) >= lambda_plus - rho
      - for: {d: size, k: size, S: psd(d), Q: 'matrix(d, k)', X: 'matrix(k, d)', y: vector(k), mu: real}
        given: [Q.T @ Q == eye(k), Q.T == X @ S, Q @ Q.T @ S == S, norm(y) == 1, Q.T @ S @ Q @ y == mu*y]
        formula:
          - S @ Q @ y == mu*Q @ y
          - mu == dot(Q @ y, S @ Q @ y) >= 0
          - mu*dot(y, X @ Q @ y) == 1
          - mu > 0
    crosscheck:
      - checks.three_layer.geometry.certificate:hypotheses
      - checks.three_layer.geometry.certificate:certificate
      - checks.three_layer.geometry.certificate:library_certificate
      - checks.three_layer.geometry.certificate:ill_conditioned
      - checks.three_layer.amendments:empty_sector

  - id: hermite.certificate-not-necessary
    title: Learning needs no certificate
    status: proved
    source: The model used as the exact testbed
    statement: |
      The error $E_r = \tfrac12 \sum_{|\gamma| = r} \gamma!\, (c_\gamma - c_{\star,\gamma})^2$ of a sector can fall
      under gradient flow while $\lambda_{\min}^+(S_r) < \rho_r$. At $k = m = p = 1$, take
      $(V, b, U, A, c, \alpha, \beta, a_0) = (1, 0, 0, 0, 0, 1, 0, 1)$, and the teacher with $\alpha = -2$ instead.
      Then $\lambda_{\min}^+(S_2) = 14/3$ and $\rho_2 = 64/7$, yet $\dot E_2 = -180$.
    scope: >
      One exact witness, which is all that the statement needs. The curvature that the certificate fails to
      certify there is positive, at 290/21.
    uses: [hermite.certificate]
    check:
      for: {w: vector(8), z: real}
      let:
        student: point(1, 0, 0, 0, 0, 1, 0, 1)
        teacher: point(1, 0, 0, 0, 0, -2, 0, 1)
        u: point(2, 0, 0, 0, 0, 3, 2, -2)/3
      formula:
        - output(w, z) == expansion(w, z)
        - residualised(student) == u
        - lambda_plus(u) == 14/3 < 64/7 == rho(student, teacher, u)
        - rate(student, teacher) == -180
    crosscheck: checks.three_layer.geometry.certificate:not_necessary

  - id: hermite.certificate-not-descent
    title: A certificate does not promise descent
    status: proved
    added: true
    statement: |
      A sector's error can rise under gradient flow while $\lambda_{\min}^+(S_r) > \rho_r$. At $k = m = p = 1$, take the
      student $(1, 1, -1, 0, 0, \tfrac12, 0, 0)$ and the teacher $(-1, 1, -1, 0, 0, 1, 0, 0)$. Then
      $\lambda_{\min}^+(S_2) = 3$ and $\rho_2 = 4/3$, yet $\dot E_2 = +5$: the sector's own gradient gives $-3$,
      and the other sectors force $+8$.
    note: >
      The paper calls the certificate sufficient, and then says that it is not necessary for a sector's error to
      fall. It is sufficient for positive curvature only.
    scope: One exact witness, which is all that the statement needs.
    uses: [hermite.certificate]
    see: [hermite.certificate-not-necessary]
    check:
      for: {w: vector(8), z: real}
      let:
        student: point(1, 1, -1, 0, 0, 1/2, 0, 0)
        teacher: point(-1, 1, -1, 0, 0, 1, 0, 0)
        u: point(1, -1, 0, 0, 0, 0, 2, 0)/2
      formula:
        - output(w, z) == expansion(w, z)
        - residualised(student) == u
        - lambda_plus(u) == 3 > 4/3 == rho(student, teacher, u)
        - rate(student, teacher) == 5 and own_rate(student, teacher) == -3
    crosscheck: checks.three_layer.geometry.certificate:not_descent

  - id: hermite.certificate-gauge
    title: The certificate depends on the gauge
    status: proved
    added: true
    statement: |
      For $t \neq 0$, multiply row $j$ of $U$, $A$ and $c$ by $t$, divide $\beta_j$ by $t^2$, and add
      $\beta_j (t^{-2} - 1)$ to $a_0$. This leaves $f_\theta$ as it is, but changes the ratio
      $\lambda_{\min}^+(S_r)/\rho_r$, which can cross one. For the student $(1, 1, -1, 0, 0, \tfrac12, 0, 0)$ and the
      teacher $(-1, 1, -1, 0, 0, 1, 0, 0)$, taking $t = \tfrac12$ moves the ratio at $r = 2$ from $9/4$ to
      $9801/32794 \approx 0.30$.
    note: >
      So a plot of the ratio describes the parameters that an optimiser reached, and not only the function that it learned.
    scope: >
      The invariance is proved at every size, with a factor t_j for each row at once, and with β written as t² times its
      new value γ. The crossing is one exact witness.
    uses: [hermite.certificate]
    check:
      - for:
          k: size
          m: size
          p: size
          V: matrix(m, k)
          b: vector(m)
          U: matrix(p, k)
          A: matrix(p, m)
          c: vector(p)
          alpha: vector(m)
          gamma: vector(p)
          a0: real
          t: vector(p)
          z: vector(k)
        let:
          beta: hadamard(square(t), gamma)
          r_new: hadamard(t, U @ z) + hadamard(t, A @ q(z)) + hadamard(t, c)
          a0_new: a0 + dot(gamma - beta, ones(p))
        formula: a0_new + dot(alpha, q(z)) + dot(gamma, square(r_new) - ones(p)) == network(z, U, A, c, beta, a0)
      - for: {w: vector(8), z: real}
        let:
          student(t): point(1, 1, -t, 0, 0, 1/2, 0, 0)
          teacher: point(-1, 1, -1, 0, 0, 1, 0, 0)
          u: point(1, -1, 0, 0, 0, 0, 2, 0)/2
          v: point(97, -85, 0, 0, 0, -6, 32, 18)/182
        formula:
          - output(w, z) == expansion(w, z)
          - residualised(student(1)) == u and residualised(student(1/2)) == v
          - lambda_plus(u) == 9/4*rho(student(1), teacher, u)
          - lambda_plus(v) == 9801/32794*rho(student(1/2), teacher, v)
    crosscheck: checks.three_layer.geometry.certificate:gauge
