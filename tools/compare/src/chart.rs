//! The programs' speeds as an SVG chart: one column for each, slowest first, on a logarithmic scale.

use crate::report::Report;
use crate::summary::SLOW;
use crate::toolchain::NVCC;

const BUILD: &str = "plugin";
const WIDTH: f64 = 860.0;
const HEIGHT: f64 = 320.0;
const LEFT: f64 = 48.0;
const RIGHT: f64 = WIDTH - 12.0;
const TOP: f64 = 44.0;
const BOTTOM: f64 = HEIGHT - 34.0;

/// `None` if no program has a time from both nvcc's build and the plugin's.
pub fn svg(report: &Report) -> Option<String> {
    let mean = report.summary.get(BUILD)?.speed.get(NVCC)?.geometric_mean;
    let speeds = report.programs.iter().filter_map(|it| Some((it.name.as_str(), *it.builds[BUILD].speed.get(NVCC)?)));
    Some(draw(speeds.collect(), mean))
}

fn draw(mut speeds: Vec<(&str, f64)>, mean: f64) -> String {
    speeds.sort_by(|a, b| a.1.total_cmp(&b.1));
    let doublings = || speeds.iter().map(|it| it.1.log2());
    let (least, most) = (doublings().fold(-1.0, f64::min).floor(), doublings().fold(1.0, f64::max).ceil());
    let y_of = |speed: f64| BOTTOM - (speed.log2() - least) / (most - least) * (BOTTOM - TOP);
    let mut parts = String::new();
    for speed in (least as i32..=most as i32).map(|doubling| 2f64.powi(doubling)) {
        let (y, colour) = (y_of(speed), if speed == 1.0 { "#555" } else { "#ddd" });
        parts += &format!("<line x1='{LEFT}' x2='{RIGHT}' y1='{y:.1}' y2='{y:.1}' stroke='{colour}'/>\n");
        parts += &format!("<text x='{}' y='{:.1}' text-anchor='end'>{speed}x</text>\n", LEFT - 6.0, y + 4.0);
    }
    let pitch = (RIGHT - LEFT) / speeds.len() as f64;
    for (number, &(name, speed)) in speeds.iter().enumerate() {
        let (x, top, width) = (LEFT + number as f64 * pitch, y_of(speed.max(1.0)), 0.8 * pitch);
        let (height, colour) = (y_of(speed.min(1.0)) - top, if speed < 1.0 { "#c8553d" } else { "#2a7f62" });
        let name = name.replace('&', "&amp;").replace('<', "&lt;");
        parts += &format!(
            "<rect x='{x:.1}' y='{top:.1}' width='{width:.1}' height='{height:.1}' fill='{colour}'>\
             <title>{name}: {speed:.2}x</title></rect>\n"
        );
    }
    let count = |holds: fn(f64) -> bool| speeds.iter().filter(|it| holds(it.1)).count();
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{HEIGHT}' font-family='sans-serif' font-size='12'>\n\
         <rect width='100%' height='100%' fill='white'/>\n\
         <text x='12' y='24' font-size='14'>Speed of {} programs against nvcc: {mean:.2}x as a geometric mean</text>\n{parts}\
         <text x='{LEFT}' y='{}'>One column for each program. {} under {SLOW}x, {} at 2x or more.</text>\n</svg>\n",
        speeds.len(),
        HEIGHT - 12.0,
        count(|speed| speed < SLOW),
        count(|speed| speed >= 2.0),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn losses_come_first_and_point_down() {
        let chart = draw(vec![("fast<2>", 2.0), ("slow", 0.5)], 1.0);
        let columns: Vec<_> = chart.lines().filter(|line| line.contains("<title>")).collect();
        assert!(columns[0].contains("y='165.0' width='320.0' height='121.0'") && columns[0].contains("slow: 0.50x"));
        assert!(columns[1].contains("y='44.0' width='320.0' height='121.0'") && columns[1].contains("fast&lt;2>"));
        assert!(chart.contains("1 under 0.95x, 1 at 2x or more"));
    }
}
