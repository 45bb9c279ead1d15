package main

import (
	"github.com/spf13/cobra"

	"mrsql/internal/fault"
)

// newCompletionCommand replaces cobra's own, which answers an unknown shell with help and status 0.
func newCompletionCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "completion bash|zsh|fish|powershell",
		Short:     "Print the completion script for a shell",
		Example:   "  source <(mrsql completion bash)",
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				switch root, out := cmd.Root(), cmd.OutOrStdout(); args[0] {
				case "bash":
					return root.GenBashCompletionV2(out, true)
				case "zsh":
					return root.GenZshCompletion(out)
				case "fish":
					return root.GenFishCompletion(out, true)
				case "powershell":
					return root.GenPowerShellCompletionWithDesc(out)
				}
			}
			return fault.New(fault.Usage, "name one shell: bash, zsh, fish or powershell")
		},
	}
}

// offer completes a flag with some words. It fails only for a flag that does not exist.
func offer(cmd *cobra.Command, flag string, words ...string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}
