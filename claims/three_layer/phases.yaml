paper: Three-layer learning
claims:
  - id: closure.sector-clocks
    title: The sector clocks follow from the mean-field state
    status: conditional
    added: true
    statement: |
      Train on $n = \alpha d$ reused Gaussian examples, and let $d \to \infty$. At step $t$ the student and the teacher
      together read at most $k + m + p$ Gaussian directions, which $M(t)$ and $Q(t,t)$ fix. The mean-field state therefore
      gives the error $E_r(t)$ of each Hermite degree $r = 2, 3, 4$, the certificate's ratio $\lambda^+/\rho$, and each
      degree's *clock*: the first time at which $E_r$ is half of $E_r(0)$.
    note: >
      In this network the clocks ring in the order 2, 4, 3, and not in the order of the paper's run.
    scope: >
      The saturated network of closure.block-law, for 80 steps of GD at step 0.8 and of Muon at a = 0 and 1/3 with the
      step 0.08/(1 + t/10). Four runs at each of d = 50, 140 and 400. Errors are compared at α = 2, 4 and 8, and clocks
      and ratios at α = 8. The ratio is that of the risk up to degree four, and degree 4 has none here: the lower
      degrees use up every parameter. The points and tolerances were fixed before
      any of these networks was trained. The paper's unsaturated network is not covered.
    assumes: [open.dmft]
    uses: [closure.block-law]
    see: [run.gd-clocks, run.muon-clocks, run.ratios, closure.muon-oscillation]
    check:
      - checks.three_layer.phases.sectors:errors
      - checks.three_layer.phases.sectors:clocks_and_certificate
      - checks.three_layer.phases.sectors:projection

  - id: closure.phase-diagram
    title: Transient and persistent are two ends of the spectrum, not two optimisers
    status: conditional
    added: true
    statement: |
      Call a detached eigenvalue a *teacher branch* if its eigenvector has weight at least $0.1$ on the teacher. The
      mean-field state says for which $\alpha$ and when the Hessian has one. For
      $\alpha \in \{2, 3, 4, 6, 8, 12, 16, 32\}$, under GD and under Muon at $a = 0$ and $1/3$ alike, the fresh Hessian's
      left branch is absent at $\alpha = 2$ and transient from $\alpha = 3$. Its right branch is absent up to
      $\alpha = 4$ and persistent from $\alpha = 6$. At none of these $\alpha$ is a branch transient under GD and
      persistent under Muon.
    note: >
      The left branch is a direction of negative curvature, and goes as the residual does. The right branch is the
      Gauss–Newton term's stiffest direction, and comes once the student has turned towards the teacher. The optimiser
      moves the times of both, and close to a boundary it can move the boundary too.
    scope: >
      The setting of closure.sector-clocks. Persistent means present at step 80. Edges include the rare blocks, as they
      do when d → ∞. The outermost mode at each end is compared with networks at α = 2, 4 and 8, at steps 10 and 80; on
      the training data, at α = 8 only. The fresh teacher weights alone do not tell the theory from one without memory or
      noise, so those controls are judged on the training data. The points and tolerances were fixed in advance, but the
      solver's quadrature was refined after a first comparison, in which one eigenvalue at step 80 was 20% off. This is one teacher, one start and one pair of step sizes, so it does not show
      what happened in the paper's instance.
    assumes: [open.dmft, open.global-law, open.local-law, open.leave-one-out]
    uses: [closure.teacher-branch, closure.same-data]
    see: [run.separation, run.gd-modes, run.muon-modes, bbp.three-regimes, open.truncation, open.contact-order]
    check:
      - checks.three_layer.phases.branches:predicted_phases
      - checks.three_layer.phases.branches:fresh
      - checks.three_layer.phases.branches:same_data

  - id: closure.contact-and-clock
    title: No contact sets the clocks
    status: conditional
    added: true
    statement: |
      A *contact* is a time at which a branch meets the bulk's edge. In the diagram of closure.phase-diagram, contacts do
      not in general precede the clocks. Wherever the left branch exists it is detached from step 0, and for
      $\alpha \ge 6$ its first contact, which absorbs it, comes after the clocks of degrees 2 and 4. The right branch
      detaches for good after the clock of degree 2 at $\alpha = 6$, and is detached before it at $\alpha = 32$.

      Nor does a branch decide whether a sector is learned. At $\alpha = 3$ there is a left branch and no error is
      halved. At $\alpha = 4$, degree 2 is halved and there is no right branch.
    note: >
      What does precede every clock is a left branch that is already detached. The start overlaps the teacher here, and
      its output weights have the right sign: from the wrong sign the branch detaches in the first steps (closure.chain).
    scope: >
      The setting of closure.phase-diagram, within 80 steps. The order is tested on networks at α = 6 and 16, under GD
      and polar Muon, by the teacher weights at each run's own clock of degree 2. Contacts on the right depend on the
      largest blocks, and carry a quadrature error of up to ten steps. At α = 16 that is as much as the contact's lead on
      the clock, and one solve put it half a step behind; α = 32 was added for that reason, and has no runs.
    assumes: [open.dmft, open.global-law, open.local-law]
    uses: [closure.sector-clocks, closure.phase-diagram]
    see: [open.contact-order, run.separation]
    check:
      - checks.three_layer.phases.branches:predicted_order
      - checks.three_layer.phases.branches:order_in_networks
