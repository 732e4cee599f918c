# A rollout names the program that began its thread. With these a script or another agent writes the prompts.
programs: '(?i)sdk|claude|openclaw'
