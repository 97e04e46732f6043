//! Recipes and the files round them, through hf-io's public interface.

mod colors;
mod examples;
mod recipes;
mod tile_sets;
