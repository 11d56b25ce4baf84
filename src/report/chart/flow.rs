//! Flow charts: yes-or-no questions asked one after another, and the samples that a study kept.

use super::{Anchor, Canvas, Drawing, Ink, Point, Stroke, WIDE};

const LINE: f64 = 18.0;
const PADDING: f64 = 11.0;
const GAP: f64 = 36.0;
/// The left edge and the width of each column of cards.
const QUESTIONS: (f64, f64) = (8.0, 560.0);
const ANSWERS: (f64, f64) = (642.0, 270.0);

/// A box with a heading and further lines.
pub(crate) struct Card {
    pub(crate) lines: Vec<String>,
    pub(crate) ink: Ink,
}

/// `steps` has each question and where a yes leads. The last no leads to `otherwise`.
pub(crate) fn flow(steps: &[(Card, Card)], otherwise: &Card) -> Drawing {
    let (mut canvas, mut top) = (Canvas::new(WIDE), 8.0);
    let (edge, centre) = (QUESTIONS.0 + QUESTIONS.1, QUESTIONS.0 + QUESTIONS.1 / 2.0);
    for (question, answer) in steps {
        let (middle, bottom) = (top + question.height() / 2.0, top + question.height());
        question.draw(&mut canvas, QUESTIONS, top);
        answer.draw(&mut canvas, ANSWERS, middle - answer.height() / 2.0);
        arrow(&mut canvas, (edge, middle), (ANSWERS.0, middle));
        canvas.text((edge.midpoint(ANSWERS.0), middle - 11.0), "yes", Anchor::Middle, Ink::Muted);
        arrow(&mut canvas, (centre, bottom), (centre, bottom + GAP));
        canvas.text((centre + 10.0, bottom + GAP / 2.0), "no", Anchor::Start, Ink::Muted);
        top = bottom + GAP;
    }
    otherwise.draw(&mut canvas, (centre - ANSWERS.1 / 2.0, ANSWERS.1), top);
    canvas.finish(top + otherwise.height() + 8.0)
}

/// What went in, what was lost on the way, and what is left.
pub(crate) fn funnel(start: &Card, lost: Option<Card>, end: &Card) -> Drawing {
    const KEPT: (f64, f64) = (8.0, 420.0);
    const LOST: (f64, f64) = (290.0, 622.0);
    let (mut canvas, centre) = (Canvas::new(WIDE), KEPT.0 + KEPT.1 / 2.0);
    start.draw(&mut canvas, KEPT, 8.0);
    let from = 8.0 + start.height();
    let to = from + GAP + lost.as_ref().map_or(0.0, Card::height);
    if let Some(lost) = &lost {
        lost.draw(&mut canvas, LOST, from + GAP / 2.0);
        arrow(&mut canvas, (centre, from.midpoint(to)), (LOST.0, from.midpoint(to)));
    }
    arrow(&mut canvas, (centre, from), (centre, to));
    end.draw(&mut canvas, KEPT, to);
    canvas.finish(to + end.height() + 8.0)
}

impl Card {
    fn height(&self) -> f64 {
        self.lines.len() as f64 * LINE + 2.0 * PADDING
    }

    fn draw(&self, canvas: &mut Canvas, (left, width): (f64, f64), top: f64) {
        canvas.rectangles(&[((left, top), (width, self.height()))], self.ink, 0.14);
        canvas.rectangles(&[((left, top), (4.0, self.height()))], self.ink, 1.0);
        for (row, line) in self.lines.iter().enumerate() {
            let at = (left + 4.0 + PADDING, top + PADDING + (row as f64 + 0.5) * LINE);
            canvas.label(at, line, Anchor::Start, width - 4.0 - 2.0 * PADDING);
        }
    }
}

fn arrow(canvas: &mut Canvas, from: Point, to: Point) {
    let length = (to.0 - from.0).abs() + (to.1 - from.1).abs();
    let (x, y) = ((to.0 - from.0) / length, (to.1 - from.1) / length);
    let neck = (to.0 - 9.0 * x, to.1 - 9.0 * y);
    canvas.line(&[from, neck], Stroke::solid(Ink::Muted, 1.4));
    let wing = |side: f64| (neck.0 + side * y, neck.1 + side * x);
    canvas.polygon(&[to, wing(4.5), wing(-4.5)], Ink::Muted, 1.0);
}
