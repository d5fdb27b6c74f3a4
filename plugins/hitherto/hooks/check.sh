#!/bin/sh
# A plugin is copied without the program. If that is missing, say so once a session.
if ! command -v hitherto >/dev/null 2>&1; then
  echo '{"systemMessage":"Hitherto: this session is not captured, because the hitherto command is not on the PATH. Install it, or run npm link in its folder."}'
fi
