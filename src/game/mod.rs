//! The reference guessing game.
