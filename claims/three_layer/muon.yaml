paper: Three-layer learning
let:
  b: (a - 1)/2
  Psi(G): (G @ G.T)**b @ G
  normalised(X): sqrt(m*n)*X/norm(X)
  Phi(G): normalised(Psi(G))
claims:
  - id: muon.power-map
    title: The power map acts on singular values
    status: proved
    source: Muon is an AMP-like spectral channel
    statement: |
      Let the $m \times n$ matrix $G = U \Sigma V^\top$ have full row rank, and put $b = (a-1)/2$. Then
      $$\Psi_a(G) = (GG^\top)^b G = U \Sigma^a V^\top,$$
      and the entries of $\Phi_a(G) = \sqrt{mn}\, \Psi_a(G) / \|\Psi_a(G)\|_F$ have root mean square one.
    scope: >
      Proved at every size and for every real a, with any positive definite Σ. The library's maps are checked on random
      3×4 matrices, for a between 0 and 2.
    check:
      for: {m: size, n: size, a: real, U: orthogonal(m), Sigma: pd(m), V: 'matrix(n, m)'}
      let:
        G: U @ Sigma @ V.T
      given: V.T @ V == eye(m)
      formula:
        - G @ G.T == U @ Sigma**2 @ U.T
        - det(G @ G.T) != 0
        - Psi(G) == U @ Sigma**a @ V.T
        - norm(Psi(G))**2 == trace(Sigma**(2*a)) > 0
        - norm(Phi(G))**2/(m*n) == 1
    crosscheck: checks.three_layer.muon:power_map

  - id: muon.nonseparable
    title: The channel is nonseparable
    status: proved
    source: Muon is an AMP-like spectral channel
    statement: |
      Let $m \le n$ with $n \ge 2$, and let $a \ge 0$ with $a \neq 1$. For almost every $m \times n$ matrix $G$,
      each entry of $\Psi_a(G)$ has a nonzero partial derivative in each entry of $G$.
    amended: >
      The paper states no exception. At $a = 1$ the map is the identity, which is separable. At $a = 0$ a
      $1 \times 1$ matrix maps to its sign, which is locally constant.
    scope: >
      One 3×4 witness at a = 0, 1/7, 1/3, 1/2 and 2, by finite differences. The partial derivatives are
      analytic, so those that are not zero at the witness are not zero almost everywhere.
    uses: [muon.power-map]
    check: checks.three_layer.muon:nonseparable
    crosscheck: checks.three_layer.amendments:separable_cases

  - id: muon.frechet
    title: The Fréchet derivative
    status: proved
    source: Muon is an AMP-like spectral channel
    statement: |
      For $G$ of full row rank, with $S = GG^\top$ and $E = G\Delta^\top + \Delta G^\top$,
      $$D\Psi_a(G)[\Delta] = D(S^b)[E]\, G + S^b \Delta.$$
      In an eigenbasis of $S$, the operator $D(S^b)$ multiplies entry $(i, j)$ by the divided difference
      $(s_i^b - s_j^b)/(s_i - s_j)$, which is read as $b s_i^{b-1}$ where two eigenvalues are equal.
    scope: >
      Proved at every size and for every real a. The first formula is the chain rule. The second is the textbook
      theorem of Daleckii and Krein, which the kernel cites and does not derive. The library's derivative is checked
      against the formula to 1e-13, wide and tall, at gaps between singular values from 0.5 to 0.
    uses: [muon.power-map]
    check:
      - for: {m: size, n: size, a: real, G: 'matrix(m, n)', Delta: 'matrix(m, n)'}
        let:
          S: G @ G.T
          change: G @ Delta.T + Delta @ G.T
        given: det(S) != 0
        formula: Differential(Psi(G), G, Delta) == Subs(Derivative((S + t*change)**b, t), t, 0) @ G + S**b @ Delta
      - for: {m: size, a: real, S: pd(m), change: symmetric(m), x: vector(m), y: vector(m), s: positive, t: positive}
        let:
          divided: Piecewise(((s**b - t**b)/(s - t), s != t), (b*s**(b - 1), True))
        given: [S @ x == s*x, S @ y == t*y]
        formula: dot(x, Differential(S**b, S, change) @ y) == divided*dot(x, change @ y)
    crosscheck:
      - checks.three_layer.muon:frechet_formula
      - checks.three_layer.muon:frechet
      - checks.three_layer.muon:frechet_extensions

  - id: muon.radial
    title: Normalisation removes the radial component
    status: proved
    source: Muon is an AMP-like spectral channel
    statement: |
      For $G$ of full row rank, the derivative of the normalised map is the part of $D\Psi_a$ orthogonal to
      $\Psi_a$, rescaled:
      $$D\Phi_a = \frac{\sqrt{mn}}{\|\Psi_a\|_F}
      \left( D\Psi_a - \frac{\langle \Psi_a, D\Psi_a \rangle}{\|\Psi_a\|_F^2} \Psi_a \right).$$
    scope: >
      Proved at every size and for every real a. The library is checked on random 3×4 matrices, for a = 0, 1/7, 1/3, 1
      and 2. At a = 0 there is no radial component to remove.
    uses: [muon.frechet]
    check:
      for: {m: size, n: size, a: real, G: 'matrix(m, n)', Delta: 'matrix(m, n)'}
      let:
        DPsi: Differential(Psi(G), G, Delta)
      given: det(G @ G.T) != 0
      formula:
        - dot(Psi(G), Psi(G)) == trace((G @ G.T)**a) > 0
        - Differential(Phi(G), G, Delta) == sqrt(m*n)/norm(Psi(G))*(DPsi - dot(Psi(G), DPsi)/norm(Psi(G))**2*Psi(G))
    crosscheck: checks.three_layer.muon:radial

  - id: muon.autodiff
    title: The formula agrees with automatic differentiation
    status: empirical
    source: Muon is an AMP-like spectral channel
    statement: |
      For $a \in \{0, 1/7, 1/3, 1\}$ and distinct singular values, the formula for $D\Psi_a$ gives the same
      result as a Jacobian–vector product taken through an eigendecomposition.
    amended: >
      The paper puts no condition on $G$. Its singular values must be apart: at $G = (2I \;\; 0)$, differentiating
      through the eigendecomposition gives no finite result, although the map is smooth there and the formula is
      exact.
    scope: Twenty random 3×4 matrices whose singular values are at least 0.6 apart, to 1e-11.
    uses: [muon.frechet]
    check: checks.three_layer.muon:autodiff
    crosscheck: checks.three_layer.amendments:tied_autodiff

  - id: muon.strict-descent
    title: The update is a descent direction
    status: proved
    source: What is in the public research package
    statement: |
      Let $a \ge 0$, let the $m \times n$ matrix $G \neq 0$ have the nonzero singular values $\sigma_i$, and let
      $\Psi_a$ raise those to the power $a$ and keep the others at zero. Then
      $$\langle G, \Phi_a(G) \rangle = \sqrt{mn}\, \frac{\sum_i \sigma_i^{1+a}}{\sqrt{\sum_i \sigma_i^{2a}}} > 0.$$
    scope: >
      Proved at every size and rank, for G = UΣVᵀ with the nonzero singular values in Σ, so that the trace of a power of
      Σ is the sum of their powers. The library is checked on 3×4 matrices of rank one, two and three. This is a
      first-order statement: $\Phi_a$ keeps its size as the gradient shrinks, so a step of fixed length can raise the loss.
    uses: [muon.power-map]
    check:
      for: {m: size, n: size, r: size, a: real, U: 'matrix(m, r)', Sigma: pd(r), V: 'matrix(n, r)'}
      let:
        G: U @ Sigma @ V.T
        Psi: U @ Sigma**a @ V.T
      given: [U.T @ U == eye(r), V.T @ V == eye(r)]
      formula:
        - dot(Psi, Psi) == trace(Sigma**(2*a)) > 0
        - dot(G, Psi) == trace(Sigma**(1 + a)) > 0
        - dot(G, normalised(Psi)) == sqrt(m*n)*trace(Sigma**(1 + a))/sqrt(trace(Sigma**(2*a))) > 0
    crosscheck:
      - checks.three_layer.muon:strict_descent
      - checks.three_layer.muon:optimizer_descends

  - id: muon.finite-gram
    title: Overlaps close on small Gram matrices
    status: proved
    source: What is in the public research package
    statement: |
      Let $W$ and $G$ be $m \times n$, with $S = GG^\top$ invertible. Then $\Phi_a(G) = CG$ for the $m \times m$
      matrix $C = \sqrt{mn}\, S^b / \sqrt{\operatorname{tr} S^a}$. So, with $Y = WG^\top$ and teacher rows $\Theta$,
      the step $W_+ = W - \eta \Phi_a(G)$ gives
      $$W_+ W_+^\top = WW^\top - \eta (YC + CY^\top) + \eta^2 CSC, \qquad
      W_+ \Theta^\top = W\Theta^\top - \eta C G \Theta^\top.$$
    note: The paper names a finite-Gram identity without writing it out. This is the ledger's reading.
    scope: >
      Proved at every size and for every real a. The library is checked with three student rows and two teacher rows in
      dimension 200, for a = 0, 1/7, 1/3 and 1.
    uses: [muon.power-map]
    check:
      for: {m: size, n: size, k: size, a: real, eta: real, W: 'matrix(m, n)', G: 'matrix(m, n)', Theta: 'matrix(k, n)'}
      let:
        S: G @ G.T
        C: sqrt(m*n)*S**b/sqrt(trace(S**a))
        Y: W @ G.T
        W_next: W - eta*Phi(G)
      given: det(S) != 0
      formula:
        - dot(Psi(G), Psi(G)) == trace(S**a) > 0
        - Phi(G) == C @ G
        - W_next @ W_next.T == W @ W.T - eta*(Y @ C + C @ Y.T) + eta**2*C @ S @ C
        - W_next @ Theta.T == W @ Theta.T - eta*C @ G @ Theta.T
    crosscheck: checks.three_layer.muon:finite_gram
