paper: Three-layer learning
claims:
  - id: wishart.global-law
    title: The global law of block Wishart matrices
    status: imported
    source: The physical closure
    statement: |
      Let $H = \frac1n \sum_i T_i \otimes \xi_i \xi_i^\top$, with $\xi_i \sim N(0, I_d)$ independent of the
      bounded symmetric $p \times p$ blocks $T_i$, which may be indefinite. As $d \to \infty$ with $n/d \to \alpha$,
      the normalised block traces of $(H - z)^{-1}$ tend to $B^{-1}$, where
      $$K(B) := \alpha B\, \mathbb{E}\big[(\alpha B + T)^{-1} T\big] - B = z I.$$
    scope: >
      An instance, not the theorem: three noncommuting 2×2 blocks at α = 3 and d = 120, at four points with
      Im z = 0.3, with 1/d allowed for finite size. The solver is also compared with the Marchenko–Pastur
      density, with plain iteration and with the first moments of H. Nothing here covers unbounded blocks,
      or blocks that depend on the ξ through training.
    cites: [montanari-saeed-wishart]
    check:
      - checks.three_layer.spectra.bulk:dyson_solution
      - checks.three_layer.spectra.bulk:global_law

  - id: wishart.edges
    title: The edges solve a variational problem
    status: imported
    source: The physical closure
    statement: |
      The left end of the support of that law is
      $$E_- = \sup \big\{ \lambda_{\min} K(B) : B \succ 0,\ \alpha B + T \succ 0 \text{ for every block } T \big\},$$
      and the right end is minus the left end for the blocks $-T$.
    scope: >
      For the same three blocks, primal and dual bounds enclose the optimum to 20 digits in rational
      arithmetic. That the optimum is the edge is tested, not proved: the density ends there, and the
      extreme eigenvalues at d = 200 agree, with 3% allowed for finite size. Closed forms cover p = 1,
      with a point mass at zero and with a block of vanishing probability.
    cites: [montanari-saeed-wishart]
    uses: [wishart.global-law]
    check:
      - checks.three_layer.spectra.edges:certificates
      - checks.three_layer.spectra.edges:solver
      - checks.three_layer.spectra.edges:extreme_eigenvalues

  - id: wishart.gaps
    title: Gaps separate the eigenvalues exactly
    status: empirical
    added: true
    statement: |
      The support can have gaps, in which $K(B) = zI$ has a stable real solution. Let the $n = \alpha d$ blocks
      occur in exactly the proportions of their law. Then, with a probability that tends to one as $d$ grows, the
      share of the eigenvalues below a gap is exactly
      $\big((1 - \alpha)\, n_-(B) + \alpha\, \mathbb{E}\, n_-(\alpha B + T)\big)/p$, where $n_-$ counts negative
      eigenvalues.
    note: With blocks drawn independently, the count varies from draw to draw. That is a control.
    scope: >
      One law of 2×2 blocks with two gaps, in 16 matrices at d = 100 with exact block counts; the ends of the
      gaps are allowed 8% for finite size. For p = 1 they are compared with the roots of a polynomial.
      Both gaps are wider than 1.4. Where one was 0.18 wide, an eigenvalue crossed its middle at this size.
    uses: [wishart.global-law]
    check:
      - checks.three_layer.spectra.bulk:scalar_gaps
      - checks.three_layer.spectra.bulk:sampled_gaps

  - id: wishart.tracy-widom
    title: The scale of the edge fluctuations
    status: empirical
    added: true
    statement: |
      Let the blocks occur in exactly the proportions of their law. Where the density vanishes as
      $\gamma^{3/2} \sqrt{|x - E|} / \pi$, the distance of the extreme eigenvalue beyond $E$, times
      $\gamma\, (pd)^{2/3}$, has the mean and the variance of the real Tracy–Widom law as $d$ grows.
    scope: >
      Both edges of the three noncommuting blocks, in 600 matrices at d = 60 with exact block counts, with 15%
      allowed for finite size. Blocks drawn independently would move the edge by a further $O(n^{-1/2})$,
      which is a control.
    uses: [wishart.edges]
    check: checks.three_layer.spectra.edges:tracy_widom

  - id: bbp.schur-identity
    title: Outliers are the roots of a finite determinant
    status: proved
    source: The physical closure
    statement: |
      Split a symmetric $H$ into its teacher block $A$, its orthogonal block $H_\perp$ and their coupling $C$.
      For $\lambda$ outside the spectrum of $H_\perp$, put $F(\lambda) = A - C (H_\perp - \lambda)^{-1} C^\top$. Then
      $$\det(H - \lambda) = \det(H_\perp - \lambda)\, \det(F(\lambda) - \lambda),$$
      so such a $\lambda$ is an eigenvalue exactly when the small determinant vanishes. If $v$ is a unit vector in
      its kernel, the eigenvector's weight on the teacher is $1/(1 - v^\top F'(\lambda) v)$.
    scope: >
      Proved at every size. The second formula builds the eigenvector from v, and takes its weight. The roots and
      weights are compared with the eigenvectors of one random symmetric 44×44 matrix, with outliers on both sides.
    check:
      - for: {k: size, d: size, A: symmetric(k), C: 'matrix(k, d)', H_perp: symmetric(d), lambda: real}
        let:
          H: block([[A, C], [C.T, H_perp]])
          F: A - C @ inv(H_perp - lambda*eye(d)) @ C.T
        given: det(H_perp - lambda*eye(d)) != 0
        formula: det(H - lambda*eye(k + d)) == det(H_perp - lambda*eye(d))*det(F - lambda*eye(k))
      - for: {k: size, d: size, A: symmetric(k), C: 'matrix(k, d)', H_perp: symmetric(d), lambda: real, v: vector(k)}
        let:
          H: block([[A, C], [C.T, H_perp]])
          F: A - C @ inv(H_perp - lambda*eye(d)) @ C.T
          w: -inv(H_perp - lambda*eye(d)) @ C.T @ v
          x: block([[v], [w]])
        given: [det(H_perp - lambda*eye(d)) != 0, F @ v == lambda*v, norm(v) == 1]
        formula:
          - H @ x == lambda*x
          - norm(x)**2 == 1 - dot(v, Derivative(F, lambda) @ v) == 1 + norm(w)**2
          - norm(v)**2/norm(x)**2 == 1/(1 - dot(v, Derivative(F, lambda) @ v))
    crosscheck: checks.three_layer.spectra.schur:finite_roots

  - id: bbp.dressed-kernel
    title: The Schur kernel is dressed by the bulk
    status: empirical
    added: true
    statement: |
      Let each input be $(z, \xi)$, with a bounded block that depends on the teacher coordinates $z$ alone.
      On both sides of the bulk, the outliers and their teacher weights follow from the limiting kernel
      $$F(\lambda) = \mathbb{E}\big[\alpha B(\lambda)\, (\alpha B(\lambda) + T)^{-1} T \otimes z z^\top\big].$$
    scope: >
      The paper leaves the convergence of this kernel open. This is one fixed law, with p = 2, two teacher
      coordinates and three outliers well clear of the edges, at d = 120.
    uses: [bbp.schur-identity, wishart.edges]
    check:
      - checks.three_layer.spectra.schur:limiting_roots
      - checks.three_layer.spectra.schur:sampled_outliers

  - id: bbp.semigroup
    title: Linear regression flows by a semigroup
    status: imported
    source: Three BBP controls, and four different Hessian laws
    statement: |
      With $C = XX^\top$, the flow $\dot A = (Y - AX) X^\top$ is the affine semigroup
      $$A(t) = A(0)\, e^{-Ct} + Y X^\top \int_0^t e^{-Cs}\, ds.$$
    scope: Random 4×5 weights, with C invertible and with C singular, against a Runge–Kutta integration.
    cites: [coeurdoux-transient-bbp]
    check: checks.three_layer.spectra.transient:semigroup

  - id: bbp.two-block-dyson
    title: The flow's noise obeys a 2×2 Dyson equation
    status: imported
    source: Three BBP controls, and four different Hessian laws
    statement: |
      Let $C$ have the eigenvalues $\lambda_1, \lambda_2$ in shares $\pi_1, \pi_2$, let $Y$ be noise of variance $1/N$,
      and let $A(0)$ have variance $\sigma^2/N$. Put $f_a = 1 - e^{-\lambda_a t}$ and
      $s_a = \sigma^2 e^{-2\lambda_a t} + f_a^2/\lambda_a$. The block averages of the resolvent of $(A + A^\top)/2$ obey
      $$\frac{1}{g_a} = z - \frac14 \sum_b \pi_b\, (s_a + s_b)\, g_b.$$
    scope: >
      A model reconstructed from the cited abstract, at N = 160 and two times, with λ = (1, 0.1), π = (1/4, 3/4)
      and σ² = 0.5. Finite size is allowed 2/N in g and 4% in the edge. This bath is of Wigner type: it is not
      the paper's Hessian ensemble.
    cites: [coeurdoux-transient-bbp]
    uses: [bbp.semigroup]
    check: checks.three_layer.spectra.transient:two_block_dyson

  - id: bbp.three-regimes
    title: Absent, persistent and transient outliers
    status: imported
    source: Three BBP controls, and four different Hessian laws
    statement: |
      Add a signal $\theta v v^\top X$ to $Y$, and let $\varphi, \psi, \chi$ be the sums of $\pi_a g_a$,
      $\pi_a f_a g_a$ and $\pi_a f_a^2 g_a$. An outlier solves the rank-two equation
      $(1 - \theta\psi/2)^2 = \theta^2 \varphi\chi/4$. Depending on $\theta$, it never detaches, detaches for good,
      or detaches and is later reabsorbed.
    scope: >
      The top eigenvalue of the reconstructed model, with λ = (1, 0.02) in equal shares, σ² = 0.01 and θ = 0.5,
      2.5 and 8. Branches are classified for t from 0.001 to 1,000, and sampled at three times with N = 150.
      Finite size is allowed 4% in the eigenvalue and 0.05 in the overlap. The features do not move.
    cites: [coeurdoux-transient-bbp]
    uses: [bbp.two-block-dyson]
    check:
      - checks.three_layer.spectra.transient:rank_two_determinant
      - checks.three_layer.spectra.transient:three_regimes

  - id: bbp.discontinuous
    title: The overlap can jump
    status: imported
    source: Three BBP controls, and four different Hessian laws
    statement: |
      If the density vanishes fast enough at an edge, an outlier leaves it with an overlap that is already
      positive. Take scalar weights $T \sim \mathrm{Beta}(1, a + 1)$, a teacher coordinate of variance $l$, and
      $\alpha < \alpha_c = a(a - 1)/2$ with $a > 1$. The edge is $1/\alpha + 1/a$, the threshold is
      $l_c = 1 + a/\alpha$, and the overlap jumps to $1/(1 + l_c \alpha/(\alpha_c - \alpha))$.
    scope: >
      This ensemble is the ledger's own instance of the cited effect. It is sampled at a = 4, α = 2 and d = 250,
      with 0.03 allowed for finite size at the threshold. At α = 12 the same weights give no jump.
    cites: [bocchi-discontinuous-bbp]
    uses: [bbp.schur-identity, wishart.edges]
    check:
      - checks.three_layer.spectra.discontinuous:jump
      - checks.three_layer.spectra.discontinuous:sampled_jump

  - id: bbp.precursor
    title: Precursors below the threshold
    status: imported
    source: Three BBP controls, and four different Hessian laws
    statement: |
      Below the threshold of a discontinuous transition, where the limit has no outlier, the top eigenvector of
      a finite matrix already overlaps the teacher by a sizeable part of the jump. The effect fades with size.
    scope: >
      The Beta ensemble at a = 4, α = 2 and l = 2.5, against a threshold of 3. "Sizeable" means a mean overlap
      above a quarter of the jump at d = 32, 100 and 320. No rate of decay is tested.
    cites: [bocchi-discontinuous-bbp]
    uses: [bbp.discontinuous]
    check: checks.three_layer.spectra.discontinuous:precursor

  - id: bbp.count-insufficient
    title: A count does not tell the type of a contact
    status: proved
    source: Three BBP controls, and four different Hessian laws
    statement: |
      A continuous and a discontinuous contact can have the same outlier count throughout. Take the limiting Schur
      equation for scalar weights $T$ and a teacher coordinate of variance $l$. The ensembles
      $T \sim \mathrm{Beta}(1, 5)$ at $\alpha = 2$ and $T = 1$ at $\alpha = 1/4$ each have one outlier if $l > 3$,
      and none otherwise. At $l = 3$ the overlap of the first jumps to $2/5$, and that of the second rises from
      zero.
    amended: >
      The paper says that a count cannot identify a transient contact either. A count over time does: along
      $l = 4 - (t - 2)^2$ both ensembles have 0, then 1, then 0 outliers. Transient is a second label, which goes
      with contacts of either type.
    note: The paper gives no example; this one is the ledger's.
    scope: >
      An outlier is a root β, beyond the edge, of l = 1 + 1/(α E[T/(β − T)]). The formula shows that T/(β − T) falls
      with β and is at most 1/(β − 1), so the right side rises without bound and there is at most one root. The
      thresholds and overlaps at the edge are exact, in Python. That finite matrices follow the limiting equation is
      tested under bbp.discontinuous.
    uses: [bbp.discontinuous]
    check:
      - for: {T: positive, beta: real, gamma: real}
        given: T <= 1 < beta < gamma
        formula:
          - 0 < beta - T and 0 < gamma - T
          - T/(beta - T) - T/(gamma - T) == T*(gamma - beta)/((beta - T)*(gamma - T)) > 0
          - 1/(beta - 1) - T/(beta - T) == beta*(1 - T)/((beta - 1)*(beta - T)) >= 0
      - checks.three_layer.spectra.discontinuous:same_threshold
    crosscheck: checks.three_layer.spectra.discontinuous:same_count

  - id: sparse.population-dynamics
    title: Population dynamics, and where it falls short
    status: imported
    source: Three BBP controls, and four different Hessian laws
    statement: |
      For a sparse matrix with $A_{ij} = -A_{ji} = \pm 1$ and a random diagonal $D$, iterate
      $g = 1/(z - D + \sum_j g_j)$ and $h = |g|^2 \sum_j h_j$ on a population. The region in which $h$ grows
      gives the support of the spectrum, but underestimates it when the diagonal disorder is strong.
    scope: >
      Erdős–Rényi graphs of mean degree 4 at N = 600, a diagonal uniform on [−W, W] and a population of 1,500.
      Only eigenvalues with Im λ > 0.4 count. The region must miss under 15% of them at W = 2, where one half as
      wide does not, and over 30% at W = 8. It says nothing of dense symmetric matrices.
    cites: [giammanco-sparse-antagonistic]
    check:
      - checks.three_layer.spectra.sparse:cavity_equations
      - checks.three_layer.spectra.sparse:support

  - id: depth.cascade
    title: Features are recovered in order of strength
    status: imported
    source: The physical closure
    statement: |
      When a target depends on latent features of unequal strength, each feature has its own sample threshold,
      and they are recovered one after another, the strongest first.
    scope: >
      The mechanism, not the cited model or its scaling law: the top eigenvectors of $\frac1n \sum T x x^\top$, with
      $T = \tanh \sum_j (z_j^2 - 1)/(2j)$ over four features, at d = 100 and α = 2, 8, 32 and 128. Finite size is allowed
      0.03 in each overlap. A feature within three edge fluctuations of its threshold is drawn but not tested:
      the first two at α = 2, and the last two at α = 8. No network is trained.
    cites: [wortsman-zurich-sequential]
    see: [bbp.dressed-kernel]
    check: checks.three_layer.spectra.cascade:cascade
