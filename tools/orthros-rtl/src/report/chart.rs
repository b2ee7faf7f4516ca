//! Latency and depth against area, as SVG with a white background, which is legible on any page.

use super::PipelineCost;
use crate::circuit::Metrics;
use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

const FONT: &str = "sans-serif";
// From Okabe and Ito's palette, which colour-blind readers can tell apart.
const LATENCY_COLOR: RGBColor = RGBColor(0xd5, 0x5e, 0x00);
const DEPTH_COLOR: RGBColor = RGBColor(0x00, 0x72, 0xb2);

type GetDelay = fn(&PipelineCost) -> f64;

pub(super) fn draw_chart(choices: &[PipelineCost], prince: &Metrics) -> Result<String> {
    let max_area = choices.iter().map(|choice| choice.metrics.area).fold(prince.area, f64::max);
    let max_latency = choices.iter().map(PipelineCost::latency).fold(prince.depth, f64::max);
    let label_style = TextStyle::from((FONT, 16)).pos(Pos::new(HPos::Center, VPos::Bottom));
    let mark_point = |point, color: RGBColor, label: String| {
        EmptyElement::at(point)
            + Circle::new((0, 0), 4, color.filled())
            + Text::new(label, (3, -9), label_style.clone())
    };

    let mut svg = String::new();
    {
        let page = SVGBackend::with_string(&mut svg, (900, 490)).into_drawing_area();
        page.fill(&WHITE)?;
        let mut builder = ChartBuilder::on(&page);
        builder.caption("Orthros pipelines, labelled with their register counts", (FONT, 22));
        builder.margin(12).x_label_area_size(48).y_label_area_size(60);
        let mut plot = builder.build_cartesian_2d(0.0..1.08 * max_area, 0.0..1.12 * max_latency)?;
        let format_tick = |value: &f64| format!("{value:.0}");
        let mut mesh = plot.configure_mesh();
        mesh.label_style((FONT, 16))
            .x_desc("Area in gate equivalents")
            .y_desc("Delay in NAND gates");
        mesh.x_label_formatter(&format_tick).y_label_formatter(&format_tick);
        mesh.max_light_lines(0).bold_line_style(BLACK.mix(0.12)).draw()?;

        let series: [(_, _, GetDelay); _] = [
            ("Latency, from input to result", LATENCY_COLOR, PipelineCost::latency),
            ("Depth, which bounds the clock period", DEPTH_COLOR, |choice| choice.metrics.depth),
        ];
        for (name, color, get_delay) in series {
            let locate_choice = |choice: &PipelineCost| (choice.metrics.area, get_delay(choice));
            let style = color.stroke_width(2);
            let line =
                plot.draw_series(LineSeries::new(choices.iter().map(locate_choice), style))?;
            line.label(name).legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
            plot.draw_series(choices.iter().map(|choice| {
                mark_point(
                    locate_choice(choice),
                    color,
                    choice.pipeline.register_count().to_string(),
                )
            }))?;
        }
        plot.draw_series([mark_point(
            (prince.area, prince.depth),
            BLACK,
            "PRINCE (64-bit)".to_owned(),
        )])?;

        let mut legend = plot.configure_series_labels();
        legend.position(SeriesLabelPosition::LowerLeft).label_font((FONT, 16));
        legend.background_style(WHITE).draw()?;
        page.present()?;
    }
    Ok(svg)
}
