//! hf-forge through its public interface.

mod canvas;
mod colors;
mod modes;
mod recipes;
mod seams;
mod stack;
mod support;
