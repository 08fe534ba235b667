"""What a chat interface needs beyond rewriting: drafts, feedback and collecting messages.

Everything here blocks, and is safe to call from any thread.
"""
