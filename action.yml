name: gbascope check
description: Installs a release of gbascope and checks a Game Boy Advance ROM against its budgets.
inputs:
  file:
    description: The budget file or ROM to check. Leave it empty to install gbascope and check nothing.
    default: budget.yml
  arguments:
    description: Further arguments of `gbascope check`, one on each line.
    default: ''
  version:
    description: The tag of the release. The default is the tag after the @ in `uses`.
    default: ''
runs:
  using: composite
  steps:
    - name: Install gbascope
      shell: bash
      env:
        REPOSITORY: ${{ github.action_repository }}
        VERSION: ${{ inputs.version || github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/packaging/action/install"
    - name: Check
      if: inputs.file != ''
      shell: bash
      env:
        FILE: ${{ inputs.file }}
        ARGUMENTS: ${{ inputs.arguments }}
      run: bash "$GITHUB_ACTION_PATH/packaging/action/check"
