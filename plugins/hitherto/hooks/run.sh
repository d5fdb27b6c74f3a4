#!/bin/sh
# A plugin is copied without the program. If that is missing, say so once a session and stay out of the way.
if command -v hitherto >/dev/null 2>&1; then
  exec hitherto hook --client claude-code
fi
if grep -q '"hook_event_name": *"SessionStart"'; then
  echo '{"systemMessage":"Hitherto: this session is not captured, because the hitherto command is not on the PATH. Install it, or run npm link in its folder."}'
fi
