paper: Three-layer learning
claims:
  - id: closure.block-law
    title: From the mean-field state to the block law
    status: conditional
    source: The physical closure
    statement: |
      Train a network with bounded blocks on $n = \alpha d$ reused Gaussian examples, and let $d \to \infty$. Until
      the training oscillates, the mean-field state fixes the law $\nu_t$ of the per-example Hessian block $T(u, z)$
      on a fresh input. With the teacher overlaps $M$, the
      equal-time correlation $Q$ and the finite parameters $\varphi$ at step $t$, and independent standard Gaussian
      $z$ and $\zeta$,
      $$u = M z + (Q - M M^\top)^{1/2} \zeta.$$
    note: >
      The paper draws this arrow and gives no equations for the state. Those solved here are the ledger's own, derived
      heuristically.
    scope: >
      Evidence from one saturated network: link $2H_1 - 1$ and loss $H_\delta$, where
      $H_s(x) = x^2/(1 + \sqrt{1 + x^2/s^2})$, with
      (k, m, p) = (2, 2, 1), α = 8 and a start that overlaps the teacher. It covers 30 steps of GD and 20 of polar Muon,
      before Muon oscillates, with 16 runs at each of d = 20, 60 and 180. The paper's unsaturated network is not
      covered. The fresh law barely feels the memory kernel at these sizes, so that control is also judged on φ.
    assumes: [open.dmft]
    uses: [wishart.link-hessian, wishart.fresh-identity]
    see: [closure.muon-oscillation]
    check:
      - checks.three_layer.closure.arrows:block_law
      - checks.three_layer.closure.identities:fresh_blocks

  - id: closure.moving-edges
    title: From the block law to the bulk edges
    status: conditional
    source: The physical closure
    statement: |
      While closure.block-law applies, the fresh Hessian in the direct weights, taken off the span of the teacher and the student, has
      the bulk that the matrix Dyson equation gives for $\nu_t$. Its edges therefore move with the mean-field state.
    note: >
      Bounded blocks are not enough to make an edge visible. Blocks from far-out inputs, too rare to be sampled, move
      the right edge here, most of all early in training, and leave the left edge in place: see the table of rare blocks.
    scope: >
      The setting of closure.block-law, at every tenth step. Only the left edge and one value of the Stieltjes transform
      are compared with the networks. At d = 180 the edge is corrected by the Tracy–Widom mean, and 5% is allowed
      beyond sampling error. Averaged over the steps, the test resolves about 12%.
      The right edge is drawn under closure.chain, and is not tested.
    assumes: [open.global-law]
    uses: [closure.block-law, wishart.global-law, wishart.edges]
    see: [closure.muon-oscillation, open.truncation]
    check:
      - checks.three_layer.closure.arrows:moving_edges
      - checks.three_layer.closure.arrows:tail_limited_edges
      - checks.three_layer.closure.identities:rare_blocks

  - id: closure.teacher-branch
    title: From the bulk to the teacher branch
    status: conditional
    source: The physical closure
    statement: |
      Let $B(\lambda)$ solve the Dyson equation for $\nu_t$, let $K = T (I + B^{-1} T/\alpha)^{-1}$, and let $x$ be
      the input on the span of the teacher and the student. The fresh Hessian's detached eigenvalues are the roots of
      $$\det(F(\lambda) - \lambda) = 0, \qquad F = \mathrm{E}[K \otimes x x^\top].$$
      If $v$ is the unit null vector at a root and $v_z$ its part on the teacher, the eigenvector has teacher weight
      $\|v_z\|^2 / (1 - v^\top F' v)$.
    scope: >
      The setting of closure.block-law, with Muon at a = 1/3 as well. The lowest branch is compared at every
      tenth step, and on average over them. Single steps after the tenth are noisy at these sizes, and there two
      branches can nearly coincide and repel.
    assumes: [open.local-law]
    uses: [closure.moving-edges, bbp.schur-identity, bbp.dressed-kernel]
    see: [closure.muon-oscillation, open.contact-order]
    check:
      - checks.three_layer.closure.arrows:teacher_branch
      - checks.three_layer.closure.identities:teacher_weights

  - id: closure.same-data
    title: The Hessian on the training data
    status: conditional
    source: Three BBP controls, and four different Hessian laws
    statement: |
      On the training data, the Hessian's bulk follows from the law of the mean-field process's own blocks $T^t$,
      which is not the fresh law. Let $x$ be the input along all directions that training has visited, and $f$ the past
      loss gradients of an example, orthonormalised. The outliers are those of the kernel
      $$F = \mathrm{E}[K \otimes x x^\top] + \mathrm{E}[K \otimes x f^\top]
      \, (\alpha B \otimes I - \mathrm{E}[K \otimes f f^\top])^{-1}\, \mathrm{E}[K \otimes f x^\top].$$
    note: The paper says that a dynamic theorem needs this law, and does not give it. The kernel is the ledger's own.
    scope: >
      The setting of closure.block-law, at step 10, and for Muon's bulk at step 20 too: one value of the Stieltjes
      transform, and the lowest outlier with
      its teacher weight. The kernel's second term is tested apart and more sharply, on matrices built with the
      constraint that it expresses, and to rounding against a second derivation.
    assumes: [open.leave-one-out]
    uses: [closure.teacher-branch]
    see: [closure.muon-oscillation, landscape.four-laws]
    check:
      - checks.three_layer.closure.arrows:same_data
      - checks.three_layer.closure.identities:same_data_kernel
      - checks.three_layer.closure.identities:constraint_term
      - checks.three_layer.closure.identities:teacher_weights

  - id: closure.chain
    title: The whole chain, under Muon
    status: conditional
    source: The physical closure
    statement: |
      Take a three-layer network whose link and loss are saturated, so that its blocks are bounded, and train it by
      Muon on reused data, with its finite parameters trained too. Until successive updates start to reverse, the
      state $(Q, M, R, \varphi)$ gives the block law, the block law gives the bulk edges, and the finite Schur
      equation gives the detached branches, with no simulation as input.
    amended: >
      The paper sets no time limit, and uses the link $x^2 - 1$. Polar Muon at a constant step ends in an
      oscillation whose phase varies between runs: at step 35 a run's Stieltjes transform can be 20% from the
      prediction, where at step 20 it is typically 3%. With the paper's link the blocks are unbounded, and the
      largest eigenvalue keeps growing with $d$.
    note: >
      The paper rests the chain on four hypotheses that it does not list. The ledger reads them as the first five items
      of its frontier, with the global and the local law counted as one. That is a reading, not the paper's wording.
    scope: >
      Muon only before it oscillates: 20 steps at a = 0, 10 at a = 1/3, and 12 at a = 0 from negative output weights,
      where a branch detaches as they change sign. The network is the saturated one of closure.block-law, at d = 20, 60
      and 180, and only the left of the spectrum is compared. Past about step 25 the prediction fails for single runs:
      step 35 is a control. Agreement at these sizes proves none of the hypotheses.
    assumes: [open.dmft, open.global-law, open.local-law, open.truncation, open.leave-one-out]
    uses: [closure.block-law, closure.moving-edges, closure.teacher-branch, closure.same-data, muon.finite-gram]
    see: [closure.muon-oscillation]
    check:
      - checks.three_layer.closure.arrows:muon_chain
      - checks.three_layer.closure.arrows:single_runs
      - checks.three_layer.closure.identities:training_steps
      - checks.three_layer.closure.identities:solver

  - id: closure.muon-oscillation
    title: An oscillation defeats the first arrow
    status: empirical
    added: true
    statement: |
      At a constant step size, polar Muon ends in an oscillation of period two. Runs take either phase at
      $d = 50$, $200$ and $800$. At $d = 800$ the same-data spectra of the two phases differ by more than 20% in their
      Stieltjes transform, so no single mean-field solution predicts both. Each run's own blocks still give its spectrum.
    note: >
      Only the arrow from the state to the block law fails. This bears on open.dmft without refuting it, as the phase
      could still settle at a larger d. A theory that holds uniformly in time would have to describe both phases.
    scope: >
      The polar arm of closure.block-law, run to step 60 and compared at step 35, at one point z. Runs are drawn at each
      size until both phases have occurred, so the check shows that both exist and does not estimate their odds.
    see: [open.dmft, closure.chain]
    check: checks.three_layer.closure.oscillation:phase_varies

  - id: closure.spectral-amp
    title: The corrected gradient is a cavity field
    status: conditional
    source: Muon is an AMP-like spectral channel, but the tested optimizer is not AMP
    statement: |
      Feed Muon's map the corrected gradient
      $$G^t_{\mathrm{cav}} = G^t - \sum_{s<t} \Omega(t,s)\, \Delta W^s, \qquad \Omega(t,s) = \sum_{s < r \le t} R_g(t,r),$$
      where $R_g(t,r)$ is the mean response of an example's loss gradient $g^t$ to its field at step $r$. Off the span
      of the teacher and the initial weights, $G_{\mathrm{cav}}$ is then a Gaussian field, whose rows at steps $t$ and
      $s$ have inner products $\mathrm{E}[g^t (g^s)^\top]/\alpha$.
    note: >
      The paper leaves Ω unspecified; this one is the ledger's. It couples V and U, where the paper writes one kernel
      for each block. With finitely many rows, one example moves GGᵀ by O(1/n), so the Fréchet derivative of Muon's map
      adds nothing to Ω. That says nothing of widths that grow with d.
    scope: >
      Eight corrected steps of polar Muon on the network of closure.block-law, with 32 runs at each of d = 20, 60 and
      180. The covariance is what is tested, at steps 4 and 8: by rotation invariance, the coordinates of any such
      vector look Gaussian whether it is corrected or not.
    assumes: [open.onsager-kernel]
    uses: [muon.finite-gram]
    see: [muon.not-amp, muon.onsager-input, amp.nonseparable]
    check:
      - checks.three_layer.closure.cavity_fields:spectral_amp
      - checks.three_layer.closure.cavity_fields:kernels
