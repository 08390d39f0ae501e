//! The speed-ups as an SVG bar chart on a logarithmic scale, where a bar starts at 1x.

use crate::measure::Row;
use crate::report::{by_kind, geometric_mean};

const WIDTH: f64 = 860.0;
const LABEL_WIDTH: f64 = 220.0;
const PLOT_WIDTH: f64 = 570.0;
const LINE_HEIGHT: f64 = 15.0;
const TOP: f64 = 52.0;

fn text(x: f64, y: f64, style: &str, words: &str) -> String {
    format!("<text x='{x:.1}' y='{y}' {style}>{words}</text>\n")
}

pub fn svg(rows: &[Row], gpu: &str) -> String {
    let doublings = || rows.iter().map(|row| row.speedup().log2());
    let (least, most) = (doublings().fold(-1.0, f64::min).floor(), doublings().fold(1.0, f64::max).ceil());
    let x_of = |ratio: f64| LABEL_WIDTH + (ratio.log2() - least) / (most - least) * PLOT_WIDTH;

    let (mut bars, mut y) = (String::new(), TOP);
    for (kind, mut rows) in by_kind(rows) {
        let mean = geometric_mean(rows.iter().map(|row| row.speedup())).unwrap_or(1.0);
        y += 1.5 * LINE_HEIGHT;
        bars += &text(12.0, y, "font-weight='bold'", &format!("{}: {mean:.2}x", kind.title));
        rows.sort_by(|a, b| b.speedup().total_cmp(&a.speedup()));
        for row in rows {
            y += LINE_HEIGHT;
            let speedup = row.speedup();
            let (left, right) = (x_of(speedup.min(1.0)), x_of(speedup.max(1.0)));
            let (top, width, colour) = (y - 10.0, right - left, if speedup < 1.0 { "#c8553d" } else { "#2a7f62" });
            bars += &text(LABEL_WIDTH - 8.0, y, "text-anchor='end'", &row.kernel.name);
            bars += &format!("<rect x='{left:.1}' y='{top}' width='{width:.1}' height='11' fill='{colour}'/>\n");
            bars += &text(right + 5.0, y, "", &format!("{speedup:.2}x"));
        }
    }

    let mut axis = String::new();
    for ratio in (least as i32..=most as i32).map(|doubling| 2f64.powi(doubling)) {
        let (x, colour) = (x_of(ratio), if ratio == 1.0 { "#555" } else { "#ddd" });
        axis += &format!("<line x1='{x:.1}' x2='{x:.1}' y1='{TOP}' y2='{}' stroke='{colour}'/>\n", y + 5.0);
        axis += &text(x, TOP - 5.0, "text-anchor='middle'", &format!("{ratio}x"));
    }
    let title = text(12.0, 22.0, "font-size='14'", &format!("Speed-up over the faster of nvcc and stock clang, {gpu}"));
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{}' font-family='sans-serif' font-size='11'>\n\
         <rect width='100%' height='100%' fill='white'/>\n{title}{axis}{bars}</svg>\n",
        y + LINE_HEIGHT
    )
}
