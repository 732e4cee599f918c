"""A hook event in, a response out. It reads neither `os.environ` nor the working folder, so it runs anywhere."""

from phoenix.lifecycle.dispatch import handle, may_hand_over, parse, respond
