export type HookClient = 'claude-code' | 'codex' | 'gemini' | 'cursor';

const CLAUDE_EDITS = 'Write|Edit|MultiEdit|NotebookEdit';

/** What to register in each client. Every one runs `hitherto hook --client <name>`. */
export const HOOK_EVENTS: Record<HookClient, readonly { event: string; matcher?: string }[]> = {
  'claude-code': [
    { event: 'SessionStart' },
    { event: 'UserPromptSubmit' },
    { event: 'PreToolUse', matcher: CLAUDE_EDITS },
    { event: 'PostToolUse', matcher: `Bash|PowerShell|${CLAUDE_EDITS}` },
    { event: 'PostToolUseFailure', matcher: 'Bash|PowerShell' },
    { event: 'Stop' },
    { event: 'PreCompact' },
    { event: 'SessionEnd' },
  ],
  codex: [
    { event: 'SessionStart' },
    { event: 'UserPromptSubmit' },
    { event: 'PreToolUse', matcher: 'apply_patch' },
    { event: 'PostToolUse', matcher: 'Bash|apply_patch' },
    { event: 'Stop' },
    { event: 'PreCompact' },
    { event: 'SessionEnd' },
  ],
  // Its PreCompress fires before every request to the model, so it tells us nothing.
  gemini: [
    { event: 'SessionStart' },
    { event: 'BeforeAgent' },
    { event: 'AfterTool', matcher: 'run_shell_command|write_file|replace' },
    { event: 'AfterAgent' },
    { event: 'SessionEnd' },
  ],
  cursor: [
    { event: 'sessionStart' },
    { event: 'beforeSubmitPrompt' },
    { event: 'postToolUse' },
    { event: 'stop' },
    { event: 'preCompact' },
    { event: 'sessionEnd' },
  ],
};
