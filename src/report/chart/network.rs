//! Hubs with their partners, beside a detail of whichever partner has the focus.

use super::{Anchor, Canvas, Drawing, HALF, Ink, Stroke, WIDE};

const ROW: f64 = 34.0;
const GAP: f64 = 12.0;
const HUB_X: f64 = 140.0;
const PARTNER_X: f64 = 235.0;
const ROOM: f64 = HALF - PARTNER_X - 34.0;

pub(crate) struct Partner {
    pub(crate) name: String,
    pub(crate) note: String,
    /// Half a row wide. A partner without one is drawn faintly.
    pub(crate) detail: Option<Drawing>,
}

/// `stars` has each hub's name, note and partners.
pub(crate) fn network(stars: &[(String, String, Vec<Partner>)]) -> Drawing {
    let mut canvas = Canvas::new(WIDE);
    let (mut top, mut height, mut is_first) = (GAP, 0.0f64, true);
    for (hub, note, partners) in stars {
        let centre = (HUB_X, top + ROW * partners.len() as f64 / 2.0);
        for partner in partners {
            let y = top + ROW / 2.0;
            let draw = |canvas: &mut Canvas, ink| {
                canvas.line(&[centre, (PARTNER_X, y)], Stroke::solid(ink, 1.5));
                canvas.markers(&[(PARTNER_X, y)], ink, 5.0, 1.0);
                canvas.label((PARTNER_X + 12.0, y - 7.5), &partner.name, Anchor::Start, ROOM);
                canvas.text((PARTNER_X + 12.0, y + 7.5), &partner.note, Anchor::Start, Ink::Muted);
            };
            let row = [((PARTNER_X - 12.0, top), (ROOM + 30.0, ROW))];
            if let Some(detail) = &partner.detail {
                let handle = |canvas: &mut Canvas| {
                    canvas.rectangles(&row, Ink::Faint, 0.0);
                    draw(canvas, Ink::ACCENT);
                };
                let shown = |canvas: &mut Canvas| {
                    canvas.rectangles(&row, Ink::ACCENT, 0.12);
                    height = height.max(canvas.insert((HALF, 0.0), detail));
                };
                let name = format!("{hub} with {}", partner.name);
                canvas.choice(&name, std::mem::take(&mut is_first), handle, shown);
            } else {
                draw(&mut canvas, Ink::Faint);
            }
            top += ROW;
        }
        canvas.markers(&[centre], Ink::Text, 7.0, 1.0);
        canvas.label((HUB_X - 14.0, centre.1 - 7.5), hub, Anchor::End, HUB_X - 18.0);
        canvas.text((HUB_X - 14.0, centre.1 + 7.5), note, Anchor::End, Ink::Muted);
        top += GAP;
    }
    canvas.finish(top.max(height))
}
