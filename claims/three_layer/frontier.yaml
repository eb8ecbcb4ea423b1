paper: Three-layer learning
hypotheses:
  - id: open.dmft
    title: A mean-field theory for reused data
    source: The theorem frontier, item 1
    statement: |
      As $d \to \infty$ at fixed $\alpha = n/d$, training on reused data obeys a causal mean-field theory that closes on
      the two-time correlations, the responses, the teacher overlaps and the finite parameters
      of all the coupled blocks.
    scope: >
      The diagnostic sets a heuristic solution against runs of the saturated network of closure.block-law at d = 20, 60
      and 180. An error that did not fall with d would count against it. It covers GD, and Muon only before it
      oscillates; afterwards one solution fails for single runs. Dropping the noise also removes all that there is to
      remember, so that control is training on the population loss.
    see: [closure.muon-oscillation, dmft.frozen-features, dmft.msrjd]
    check: checks.three_layer.frontier.dynamics:dmft

  - id: open.global-law
    title: A global law, uniform in time
    source: The theorem frontier, item 2
    statement: |
      The block Wishart global law holds uniformly along the training trajectory, and the edges that it gives stay
      regular as they move.
    scope: >
      The diagnostic takes the worst error of the Stieltjes transform over a run's checkpoints, times the matrix's size,
      at height 0.03 above the left edge and given each fresh probe's own blocks. Growth with d would count against it.
      It has four runs of GD and four of polar Muon at each of d = 20, 60 and 180, and at most four checkpoints a run.
      It does not test the edges' regularity.
    see: [wishart.global-law, closure.moving-edges]
    check: checks.three_layer.frontier.resolvents:global_law

  - id: open.local-law
    title: A local law in the teacher sector
    source: The theorem frontier, item 3
    statement: |
      The resolvent obeys an anisotropic local law in the finite teacher sector, uniformly in time. The finite Schur
      kernel converges, and a branch meets the edge transversally.
    scope: >
      The diagnostic is √d times the Schur kernel's worst error on the runs of open.global-law, at three heights above
      the left edge, down to 0.003. Growth with d would count against it. The heights are fixed, where a local law
      lets them shrink with d. Transversality is looked at under open.contact-order.
    see: [open.contact-order, bbp.dressed-kernel]
    check: checks.three_layer.frontier.resolvents:local_law

  - id: open.truncation
    title: Removing the truncation
    source: The theorem frontier, item 4
    statement: |
      For polynomial links, whose blocks are unbounded, either the truncation can be removed or the separate spectrum
      of the extreme observations can be identified.
    note: >
      The diagnostic favours the second alternative. With the paper's link the largest eigenvalue keeps growing with d,
      and nears that of the single largest term.
    scope: >
      The diagnostic looks at the largest eigenvalue of the fresh Hessian at the teacher's own parameters, at d = 6, 30
      and 150, as the link's saturation is lifted. A ratio to the one-observation value that did not approach 1 would
      count against it. The approach is slow, and the rest of the extreme spectrum is not examined.
    see: [tails.blocks-unbounded]
    check: checks.three_layer.frontier.extremes:truncation

  - id: open.leave-one-out
    title: A dynamic leave-one-out estimate
    source: The theorem frontier, item 5
    statement: |
      Removing one training example changes the whole trajectory so little, and so predictably, that the Hessian built
      from the reused examples can be treated as if their blocks were independent.
    scope: >
      The diagnostic retrains for ten steps of GD or polar Muon without one example, at d = 20, 60 and 180. It measures
      the shift of the weights and of the other examples' blocks, and how well the response $R_W$ predicts the example's
      effect on its own field. Any of these failing to decay would count against it. It looks at a typical example,
      where a proof needs the worst.
    see: [dmft.cavity, closure.same-data]
    check: checks.three_layer.frontier.dynamics:leave_one_out

  - id: open.growing-rank
    title: An exponent at growing rank
    source: The theorem frontier, item 6
    statement: |
      Once a law is declared for the strengths of the teacher's features, a scaling exponent survives as their number
      $k$ grows.
    scope: >
      The paper declares no law and no observable. The diagnostic takes strengths $j^{-g}$ with g = 0.75 and 1, and counts
      the branches that have detached at each α, in the Hessian of a student with zero direct weights. An exponent that
      drifted from 1/(2g) as k doubles from 8 to 32 would count against it. The counts are those of the limit at fixed k,
      sampled at one α for each k with g = 1. No training is involved.
    see: [depth.cascade]
    check: checks.three_layer.frontier.growing_rank:exponent

  - id: open.onsager-kernel
    title: The long-memory Onsager kernel
    source: The theorem frontier, item 7
    statement: |
      A matrix-valued kernel $\Omega(t,s)$ removes the reaction of the reused data from the gradient, and the corrected
      spectral iteration obeys a state evolution.
    scope: >
      The diagnostic subtracts the kernel of closure.spectral-amp from the gradients of eight ordinary steps of polar
      Muon, at d = 20, 60 and 180. A mismatch with the predicted covariance that did not decay would count against it.
      The widths are fixed.
    see: [muon.not-amp, amp.nonseparable]
    check: checks.three_layer.frontier.dynamics:onsager_kernel

  - id: open.kac-rice
    title: Kac–Rice after gauge fixing
    source: The theorem frontier, item 8
    statement: |
      The three-layer network has a Kac–Rice complexity, once its gauge is fixed and the count is conditioned on the
      invariants of its representation.
    note: >
      Fixing the two rescalings is not enough. Some critical points that the diagnostic finds have further zero modes,
      none of which moves the outputs, so a count has to leave those out or treat them apart.
    scope: >
      The diagnostic searches the paper's network at (d, m, p) = (2, 1, 1), on four sets of 16 noisy examples. A zero
      mode of the Hessian that is no redundancy of the parameters would count against it. The search is local and may
      miss critical points. No complexity is computed.
    see: [landscape.kac-rice, hermite.certificate-gauge]
    check: checks.three_layer.frontier.critical_points:zero_modes

  - id: open.contact-order
    title: The order of a contact
    source: The theorem frontier, item 9
    statement: |
      The exponent of the density at the edge and the order of the Schur contact can be determined, and with them
      whether a branch is continuous, discontinuous or transient.
    scope: >
      The diagnostic follows one contact, where GD's second left branch returns to the bulk near step 27. A sampled
      margin whose slope changed sign with d, or a teacher weight at contact that did not fall over d = 20, 60 and 180,
      would count against calling it transversal and continuous. The edge exponent is not measured: a law with finitely
      many atoms, as the quadrature's is, always has a square-root edge.
    see: [bbp.discontinuous, bbp.count-insufficient, closure.teacher-branch]
    check: checks.three_layer.frontier.contacts:contact_order
