//! Measures memory and allocations with a counting allocator, and prints a table.

mod brush;
mod files;
mod growth;
mod level;
mod meshing;
mod shapes;
mod storage;

/// Prints one row, and says so if the figure is past its limit.
fn report(what: &str, figure: f64, limit: f64) {
    println!("| {what} | {figure:.2} | {limit}{} |", if figure > limit { ", missed" } else { "" });
}

fn main() {
    println!("| Measure | Figure | Limit |\n|---|---|---|");
    storage::run();
    meshing::run();
    brush::run();
    shapes::run();
    level::run();
    growth::run();
    files::run();
    files::painted_level();
}
