name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  check:
    uses: ./.github/workflows/ci.yml

  long:
    uses: ./.github/workflows/long.yml

  packages:
    needs: [check, long]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - name: The tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(node -p "require('./package.json').version")"
      - run: npm ci
      - run: npm run zip
      - run: npx --yes web-ext@8 lint --source-dir .output/firefox-mv3
      - run: |
          unzip -q .output/release/*.mcpb -d .output/mcpb
          npx --yes @anthropic-ai/mcpb@2.1.2 validate .output/mcpb/manifest.json
      - run: gh release create "$GITHUB_REF_NAME" .output/release/* --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
