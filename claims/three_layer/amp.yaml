paper: Three-layer learning
let:
  S: G @ G.T
  Psi: S**((a - 1)/2) @ G
  DPsi(X): Differential(Psi, G, X)
  right(u, s): G.T @ u/s  # the right singular vector that goes with the left one u, for the singular value s
claims:
  - id: amp.state-evolution
    title: AMP follows state evolution
    status: imported
    source: Muon is an AMP-like spectral channel
    statement: |
      Let $y = Ax + \varepsilon$, where $A$ is $\delta N \times N$ Gaussian and the noise has variance $\sigma^2$.
      As $N$ grows, the mean squared error $e_t$ of AMP with an entrywise denoiser $\eta$ obeys
      $$e_{t+1} = \mathbb{E}\,(\eta(X + \tau_t Z) - X)^2, \qquad \tau_t^2 = \sigma^2 + e_t/\delta.$$
    scope: >
      One model, not the theorem: N = 1,000, δ = 1/2, 10% Gaussian nonzeros, σ² = 0.01, and six steps of a
      soft threshold at 1.5τ. With 4% allowed for the finite size, the test resolves about a quarter of the
      error. It says nothing of a three-layer network.
    cites: [bayati-montanari]
    check:
      - checks.three_layer.amp.linear:state_evolution
      - checks.three_layer.amp.linear:identities

  - id: muon.onsager-input
    title: The divergence of Muon's map
    status: proved
    added: true
    source: Muon is an AMP-like spectral channel
    statement: |
      Let $G$ be $m \times n$ with $m \le n$ and singular values $s_i > 0$, and put $F_i = s_i^a$ and
      $F_i' = a s_i^{a-1}$. The trace of $D\Phi_a(G)$ is
      $$\sqrt{\frac{mn}{\sum F_i^2}} \left[ \sum F_i' + (n - m) \sum \frac{F_i}{s_i}
      + \sum_{i \ne j} \frac{s_i F_i - s_j F_j}{s_i^2 - s_j^2} - \frac{\sum F_i^2 F_i'}{\sum F_i^2} \right],$$
      where a quotient at equal singular values means its limit.
    amended: >
      The paper says that an Onsager term needs the Fréchet derivative, and takes no trace. At a fixed number of
      rows only the derivative's plain term $S^b \Delta$ counts, and its Loewner term is smaller by $O(1/n)$. With
      $a = 0$ and singular values 1 and 2, the plain term gives $3n/2$ in the brackets and all the rest gives
      $-7/3$. The kernel of closure.spectral-amp leaves the rest out.
    note: >
      This trace gives the Onsager term of amp.nonseparable, where a Gaussian matrix couples all $mn$ entries.
    scope: >
      Proved at every size and for every real a, term by term. The trace is the sum of ⟨X, DΦ[X]⟩ over the orthonormal
      basis X = u vᵀ of left and right singular vectors, and muon.radial gives DΦ from DΨ. The four formulas give each
      term: for a matching pair, which alone has a radial part; for the n − m vectors v in the kernel of G; and for two
      different pairs, with distinct and with equal singular values. The bracket is the sum of these terms, a step
      that the kernel does not check. The library's sum is checked to eight digits against finite differences, on wide,
      tall and square matrices of rank three, with distinct and with repeated singular values, at a = 0, 1/7, 1/3 and 1.
    uses: [muon.frechet, muon.radial]
    check:
      - for: {m: size, n: size, a: real, G: 'matrix(m, n)', u: vector(m), s: positive}
        let:
          X: outer(u, right(u, s))
        given: [det(S) != 0, norm(u) == 1, S @ u == s**2*u]
        formula:
          - dot(X, X) == 1
          - dot(X, Psi) == s**a
          - DPsi(X) == a*s**(a - 1)*X
      - for: {m: size, n: size, a: real, G: 'matrix(m, n)', u: vector(m), v: vector(n), s: positive}
        let:
          X: outer(u, v)
        given: [det(S) != 0, norm(u) == 1, S @ u == s**2*u, norm(v) == 1, G @ v == 0]
        formula:
          - dot(X, Psi) == 0
          - DPsi(X) == s**a/s*X
      - for: {m: size, n: size, a: real, G: 'matrix(m, n)', u: vector(m), x: vector(m), s: positive, t: positive}
        let:
          X: outer(u, right(x, t))
        given: [det(S) != 0, norm(u) == 1, norm(x) == 1, 'dot(u, x) == 0', S @ u == s**2*u, S @ x == t**2*x, s != t]
        formula:
          - dot(X, Psi) == 0
          - dot(X, DPsi(X)) == (s*s**a - t*t**a)/(s**2 - t**2)
      - for: {m: size, n: size, a: real, G: 'matrix(m, n)', u: vector(m), x: vector(m), s: positive}
        let:
          X: outer(u, right(x, s))
        given: [det(S) != 0, norm(u) == 1, norm(x) == 1, 'dot(u, x) == 0', S @ u == s**2*u, S @ x == s**2*x]
        formula:
          - dot(X, Psi) == 0
          - dot(X, DPsi(X)) == (a + 1)/2*s**(a - 1)
    crosscheck:
      - checks.three_layer.amp.symmetric:divergence
      - checks.three_layer.amendments:loewner_share

  - id: amp.nonseparable
    title: State evolution with a nonseparable denoiser
    status: imported
    source: Muon is an AMP-like spectral channel
    statement: |
      Let $W$ be $N \times N$ symmetric Gaussian and $h^{t+1} = W f(h^t) - b_t f(h^{t-1})$, with
      $b_t = \operatorname{div} f(h^t)/N$. Even if $f$ couples all entries, the fields behave as Gaussian
      vectors $Z^t$ with independent entries of covariance
      $$\mathbb{E}\, Z_i^{s+1} Z_i^{t+1} = \mathbb{E}\, \langle f(Z^s), f(Z^t) \rangle / N.$$
    scope: >
      One model, not the theorem: f is Muon's map at a = 1/3, applied to the field plus a 16×40 matrix of rank
      two, for five steps. All two-time covariances are compared, with 0.01 allowed for the finite size and for
      sampling the prediction. The coupling is a Gaussian matrix and not a training set, so this does not
      make the paper's optimiser AMP.
    uses: [muon.onsager-input]
    cites: [berthier-montanari-nguyen]
    see: [muon.not-amp, open.onsager-kernel]
    check:
      - checks.three_layer.amp.symmetric:nonseparable
      - checks.three_layer.amp.symmetric:chebyshev

  - id: amp.vamp
    title: VAMP on rotation-invariant designs
    status: imported
    source: Muon is an AMP-like spectral channel
    statement: |
      If the right singular vectors of $A$ are uniformly random, then the error of vector AMP on
      $y = Ax + \varepsilon$ follows a scalar recursion that sees $A$ only through its singular values.
    scope: >
      One model, not the theorem: a 300×600 design of condition number 100, 10% Gaussian nonzeros, noise
      variance 0.001, and six steps of the Bayes denoiser. With 10% allowed for the finite size, the test
      resolves a factor of about 1.5, while the error falls by a factor of 13.
    cites: [rangan-schniter-fletcher]
    check:
      - checks.three_layer.amp.linear:vector
      - checks.three_layer.amp.linear:vector_stages

  - id: amp.low-ramp
    title: Low-RAMP follows state evolution
    status: imported
    source: Muon is an AMP-like spectral channel
    statement: |
      For $Y = \lambda x x^\top / N + W$, with signs $x_i$ and symmetric Gaussian noise $W$, the overlap $m$ of
      Low-RAMP's estimate with $x$, and its mean square $q$, obey
      $$m^+ = \mathbb{E} F, \qquad q^+ = \mathbb{E} F^2, \qquad F = \tanh(\lambda^2 m + \lambda \sqrt{q}\, Z).$$
    scope: >
      One model, not the theorem: N = 800, λ = 1.5, a start of overlap 0.3, and six steps, with 0.01 allowed
      for the finite size. The test is agreement with the recursion and not accuracy: without its Onsager
      term the iteration reaches a higher overlap at first.
    cites: [lesieur-krzakala-zdeborova]
    check:
      - checks.three_layer.amp.symmetric:low_rank
      - checks.three_layer.amp.symmetric:low_rank_steps
