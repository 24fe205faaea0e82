//! Says what holds a real rollout.
