# Gates your own solver. It builds a pull request and its base, and fails if the pull request is proven slower
# or gives a wrong answer. Copy it to .github/workflows/, and change the three places marked "Yours".
name: Performance gate

on: pull_request

permissions:
  contents: read

env:
  # Yours: the git URL that you got ninefold from, or of your own copy, and the hash of a commit there.
  NINEFOLD_GIT: ""
  NINEFOLD_COMMIT: ""

jobs:
  gate:
    runs-on: ubuntu-24.04
    steps:
      # Later runs for a pull request reuse the build.
      - uses: actions/cache@v5
        id: ninefold
        with:
          path: ~/.cargo/bin/ninefold
          key: ninefold-ubuntu-24.04-${{ env.NINEFOLD_COMMIT }}
      # The runner comes with Rust and a C compiler.
      - name: Install ninefold
        if: steps.ninefold.outputs.cache-hit != 'true'
        run: >
          cargo install --locked ninefold
          --git "${NINEFOLD_GIT:?set it at the top of this workflow}"
          --rev "${NINEFOLD_COMMIT:?set it at the top of this workflow}"

      - uses: actions/checkout@v7
        with:
          path: candidate
          fetch-depth: 2
          persist-credentials: false
      # The candidate is the pull request merged into its base branch. That merge's first parent differs from it
      # by the pull request alone, however far the branch has moved since the request was opened.
      - name: Check out the baseline
        run: git -C candidate worktree add --detach ../baseline HEAD^1
      # Yours: how the solver is built.
      - name: Build both
        run: |
          make -C baseline
          make -C candidate
      # Yours: how it is run. {} is a file with a puzzle on each line, and the solver prints a line for each.
      - name: Gate
        run: >
          ninefold gate --max-slowdown 5% --markdown "$GITHUB_STEP_SUMMARY"
          --baseline 'baseline/solver {}'
          --candidate 'candidate/solver {}'
