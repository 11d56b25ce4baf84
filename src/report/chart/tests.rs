use super::labels::{self, Area};
use super::*;

const NASTY: &str = "<script>\"a\" & 'b'</script>";

/// One chart of each kind, with these names and values.
fn every_chart(names: &[String], values: &[f64]) -> Vec<String> {
    let points: Vec<Point> =
        values.iter().zip(values.iter().rev()).map(|(&x, &y)| (x, y)).collect();
    let inks = || names.iter().cloned().zip((0..).map(Ink::Series));
    let mut plot = Plot::new(Axis::number(NASTY), Axis::percent(NASTY));
    plot.lines = inks().map(|(name, ink)| Line::steps(name, ink, &points)).take(1).collect();
    let dots = points.iter().map(|&at| Dot { at, ..Dot::default() });
    let dots = dots.chain(names.iter().map(|n| Dot { label: n.clone(), ..Dot::default() }));
    plot.scatter(NASTY, Ink::ACCENT, dots);
    let row =
        |((label, ink), &value)| Row { label, value, interval: None, ink, note: NASTY.into() };
    let rows = RowChart::new(Axis::whole(NASTY), inks().zip(values).map(row));
    let panel = (NASTY.into(), vec![values.to_vec(); names.len()]);
    let strips = strips(&Vec::from_iter(names.iter().map(String::as_str)), &vec![panel; 10]);
    let groups: Vec<_> =
        names.iter().map(|name| (name.clone(), (0..values.len()).collect())).collect();
    let heatmap = heatmap(&vec![(NASTY.into(), values.to_vec()); 10], &groups);
    let cells = vec![vec![(NASTY.into(), 0.5); names.len()]; names.len()];
    let drawings = [plot.draw(), strips, heatmap, matrix(names, &cells, [NASTY; 2])];
    let figures = drawings.map(|drawing| drawing.figure("name", NASTY, NASTY, NASTY));
    let rows = [rows.bars("name", NASTY, NASTY), rows.intervals("name", NASTY, NASTY)];
    figures.into_iter().chain(rows).map(|figure| figure.svg).collect()
}

#[test]
fn names_stay_text_and_no_values_break_a_chart() {
    let odd: [&[f64]; 5] =
        [&[], &[3.0], &[0.0, 0.0], &[f64::NAN, 1.0, f64::INFINITY], &[-1e30, 1e-30]];
    for (values, classes) in odd.into_iter().flat_map(|values| [0, 1, 30].map(|n| (values, n))) {
        for svg in every_chart(&vec![NASTY.into(); classes], values) {
            for forbidden in ["<script", "\"a\"", "style", "NaN", "inf"] {
                assert!(!svg.contains(forbidden), "{forbidden} with {values:?} in {svg}");
            }
        }
    }
}

#[test]
fn figures_of_thousands_of_samples_stay_small() {
    let values: Vec<f64> = (0..2000).map(|i| libm::sin(f64::from(i * i)) * 2.0).collect();
    for svg in every_chart(&["a".into(), "b".into()], &values) {
        assert!(svg.len() < 180_000, "{} bytes", svg.len());
    }
}

#[test]
fn rulers_end_on_round_numbers() {
    assert_eq!(Axis::percent("").ruler([0.0, 1.0], 0.0, 300.0).range(), (0.0, 1.0));
    assert_eq!(Axis::number("").ruler([-13.0, 87.0], 0.0, 300.0).range(), (-20.0, 100.0));
    assert_eq!(Axis::whole("").ruler([1.0, 2.0], 0.0, 300.0).range(), (1.0, 2.0));
}

#[test]
fn long_names_keep_both_ends_within_their_room() {
    let short = labels::shortened("Acute lymphoblastic leukaemia, subtype B", 120.0);
    assert!(short.starts_with("Acute") && short.ends_with('B') && labels::width(&short) <= 120.0);
}

#[test]
fn labels_of_one_spot_do_not_overlap() {
    let frame = Area::around((200.0, 150.0), 400.0, 300.0);
    let mut taken: Vec<Area> = Vec::new();
    for _ in 0..8 {
        let area = labels::free_place((390.0, 10.0), 80.0, &frame, &taken).unwrap();
        assert!(area.right <= 400.0 && area.top >= 0.0 && !taken.iter().any(|t| t.overlaps(&area)));
        taken.push(area);
    }
}

#[test]
fn long_names_that_differ_only_in_the_middle_get_different_labels() {
    let name = |stage, arm| {
        format!(
            "Invasive ductal carcinoma of the breast, stage {stage}, of patients who were given {arm} before they had surgery"
        )
    };
    let names = [name("II", "taxane"), name("II", "placebo"), name("III", "taxane")];
    let rows = names.map(|name| Row::share(name, 0.5, Ink::ACCENT));
    let svg = RowChart::new(Axis::percent(""), rows).bars("name", "", "").svg;
    let texts = svg.split("</text>").filter_map(|part| part.rsplit('>').next());
    let shown: std::collections::BTreeSet<_> = texts.filter(|text| text.contains('…')).collect();
    assert_eq!(shown.len(), 3, "{shown:?}");
}

#[test]
fn a_saved_figure_has_its_title_and_the_chosen_detail() {
    let partner = |name: &str| Partner {
        name: name.into(),
        note: String::new(),
        detail: Some(Plot::new(Axis::number("seed"), Axis::number(name)).draw()),
    };
    let stars = vec![("seed".into(), String::new(), ["a", "b", "c"].map(partner).into())];
    let svg = network(&stars).figure("name", "A & B", "", "").standalone(1);
    let shown: Vec<_> =
        svg.split("display=\"").skip(1).map(|it| it.starts_with("inline\"")).collect();
    assert_eq!(shown, [false, true, false]);
    assert!(svg.contains(">A &amp; B</text>"));
}
