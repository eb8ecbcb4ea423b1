paper: Filling a sticker album
manuscript: paper.tex
macros:
  E: \mathbb{E}
  Prob: \mathbb{P}
  Var: \operatorname{Var}
hypotheses:
  - id: ass:fair
    title: Fair printing
    source: ass:fair
    statement: |
      The publisher prints all stickers equally often, and mixes them well.
claims:
  - id: lem:wait
    status: proved
    title: Waiting
    source: lem:wait
    statement: |
      If each purchase is new with probability $p > 0$, the wait for a new sticker has mean $1/p$ and variance $(1 - p)/p^2$.
    check: checks.stickers:wait

  - id: thm:mean
    status: proved
    title: Mean
    source: thm:mean
    statement: |
      $\E T_n = n H_n$.
    uses: ['lem:wait']
    scope: Albums of up to 40 stickers.
    check: checks.stickers:mean

  - id: prop:halves
    status: proved
    title: Halves
    source: prop:halves
    statement: |
      For even $n$, the second half of the album takes on average at most ten times as many purchases as the first half.
    uses: ['thm:mean']
    check: checks.stickers:halves
    expect: refuted
    because: The ratio grows like the logarithm of $n$, and is above 10 at $n = 2000$.

  - id: thm:variance
    status: proved
    title: Variance
    source: thm:variance
    statement: |
      $\Var T_n = n^2 \sum_{k=1}^n k^{-2} - n H_n$.
    uses: ['lem:wait']
    scope: Albums of up to 40 stickers.
    check: checks.stickers:variance

  - id: lem:basel
    status: imported
    title: Euler [euler1740]
    source: lem:basel
    statement: |
      $\sum_{k \ge 1} k^{-2} = \pi^2/6$.
    cites: [euler1740]
    check: checks.stickers:basel

  - id: cor:spread
    status: proved
    title: Spread
    source: cor:spread
    statement: |
      $\Var T_n < \pi^2 n^2 / 6$.
    uses: ['thm:variance', 'lem:basel']
    scope: Albums of up to 200 stickers.
    check: checks.stickers:spread

  - id: lem:miss
    status: proved
    title: Missing one
    source: lem:miss
    statement: |
      For $0 \le x \le 1$, $1 - x \le e^{-x}$.
    check:
      for: {x: real}
      given: 0 <= x <= 1
      formula: 1 - x <= exp(-x)

  - id: thm:tail
    status: proved
    title: Tail
    source: thm:tail
    statement: |
      $\Prob(T_n > t) \le n e^{-t/n}$ for every whole number $t \ge 0$.
    uses: ['lem:miss']
    scope: Albums of 2 to 50 stickers, and up to 500 purchases.
    check: checks.stickers:tail

  - id: cor:cost
    status: conditional
    title: Cost
    source: cor:cost
    statement: |
      Under Assumption [ass:fair], an album of 50 stickers at 20 cents each costs \$44.99 on average.
    uses: ['thm:mean']
    assumes: ['ass:fair']
    reported:
      dollars: {after: each costs}
    check: checks.stickers:cost

  - id: obs:swap
    status: empirical
    title: Swapping
    source: obs:swap
    statement: |
      In 2000 simulated pairs of friends who swap their spare stickers, each friend bought 162.4 on average to fill an album of 50. The simulation used Python's generator with the seed 1.
    reported:
      purchases: {after: each friend bought}
    check: checks.stickers:swap

  - id: tab:albums
    status: empirical
    source: tab:albums
    statement: |
      The mean number of purchases for albums of 10, 20 and 50, and the chance that five purchases a sticker leave one unfinished.
    table: tab:albums
    check: checks.stickers:albums
