# Copy this to .github/workflows/. It builds a pull request and its base, and fails only if the pull request
# is proven slower or gives a wrong answer. For a solver of your own, change the two build steps and commands.
name: Performance gate

on: pull_request

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          path: candidate
          fetch-depth: 2
      # The candidate is the pull request merged into its base branch. That merge's first parent differs from it
      # by the pull request alone, however far the branch has moved since the request was opened.
      - name: Check out the baseline
        run: git -C candidate worktree add --detach ../baseline HEAD^1
      - name: Build the candidate
        run: cargo build --release --locked --manifest-path candidate/Cargo.toml
      - name: Build the baseline
        run: cargo build --release --locked --manifest-path baseline/Cargo.toml
      - name: Gate
        run: >
          candidate/target/release/ninefold gate --max-slowdown 5%
          --baseline 'baseline/target/release/ninefold {}'
          --candidate 'candidate/target/release/ninefold {}'
      - name: Summarise
        if: ${{ !cancelled() }}
        run: candidate/target/release/ninefold bench --markdown - >> "$GITHUB_STEP_SUMMARY"
