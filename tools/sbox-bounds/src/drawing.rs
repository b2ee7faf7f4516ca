//! Draws a pattern as SVG: a row for each round, and a 4 × 4 grid for each word.

use crate::Pattern;
use svg::node::element::{Group, Rectangle, Text};
use svg::{Document, Node};

const CELL_SIZE: usize = 10;
const WORD_PITCH: usize = 56;
const ROUND_PITCH: usize = 68;
const MARGIN: usize = 12;
const TITLE_HEIGHT: usize = 48;
const CAPTION_WIDTH: usize = 84;
/// An upper estimate of the mean width of a character.
const CHARACTER_WIDTH: usize = 7;

const MESSAGE_COLOR: &str = "#0072b2";
const SBOX_COLOR: &str = "#d55e00";

/// An SVG document that shows the active message bytes in blue and the active S-boxes in orange.
pub fn draw_pattern(pattern: &Pattern, title: &str) -> String {
    let rounds = &pattern.rounds;
    let message_columns = rounds.iter().map(|round| round.message.len()).max().unwrap_or(0);
    let sbox_columns = rounds.iter().map(|round| round.sbox_inputs.len()).max().unwrap_or(0);
    let grid_width = CAPTION_WIDTH + (message_columns + sbox_columns) * WORD_PITCH;
    let width = grid_width.max(title.len() * CHARACTER_WIDTH) + 2 * MARGIN;
    let height = TITLE_HEIGHT + rounds.len() * ROUND_PITCH;

    let mut document = Document::new()
        .set("viewBox", (0, 0, width, height))
        .set("width", width)
        .set("font-family", "sans-serif")
        .set("font-size", 12)
        .add(Rectangle::new().set("width", width).set("height", height).set("fill", "white"))
        .add(draw_text(title, MARGIN, 2 * MARGIN));
    for (index, round) in rounds.iter().enumerate() {
        let y = TITLE_HEIGHT + index * ROUND_PITCH;
        document.append(draw_text(&format!("round {}", index + 1), MARGIN, y + 20));
        document.append(draw_text(
            &format!("{} active", round.count_active_sboxes()),
            MARGIN,
            y + 36,
        ));
        let sections =
            [(&round.message, 0, MESSAGE_COLOR), (&round.sbox_inputs, message_columns, SBOX_COLOR)];
        for (words, first_column, color) in sections {
            for (column, (label, mask)) in (first_column..).zip(words) {
                let x = MARGIN + CAPTION_WIDTH + column * WORD_PITCH;
                document.append(
                    draw_word(label, *mask, color).set("transform", format!("translate({x} {y})")),
                );
            }
        }
    }
    format!("{document}\n")
}

fn draw_word(label: &str, mask: u16, color: &str) -> Group {
    let mut grid = Group::new().set("stroke", "#bbb").set("fill", "none");
    for index in 0..16 {
        let cell = Rectangle::new()
            .set("x", index / 4 * CELL_SIZE)
            .set("y", index % 4 * CELL_SIZE + 4)
            .set("width", CELL_SIZE)
            .set("height", CELL_SIZE);
        grid.append(if mask >> index & 1 == 1 { cell.set("fill", color) } else { cell });
    }
    Group::new().add(draw_text(label, 0, 0)).add(grid)
}

fn draw_text(text: &str, x: usize, y: usize) -> Text {
    Text::new(text).set("x", x).set("y", y)
}
