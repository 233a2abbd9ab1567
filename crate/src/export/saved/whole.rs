use super::columns::Columns;
use super::contents::{Contents, Kept};
use super::profiles::Piece;
use crate::error::{Result, fail};
use crate::import::layout::Field;
use crate::import::page::{BASE64, DATA_OPENING, MARK};
use crate::inputs::SavePlan;
use base64::Engine;

/// The report, yet to be gzipped. `pieces` are those of the plan's members.
pub fn join(plan: &SavePlan, pieces: Vec<Piece>) -> (Vec<u8>, Contents) {
    let (mut out, mut kept) = (Columns::default(), Kept::default());
    out.count(Field::ViewFields, plan.view.0.len());
    for (name, value) in &plan.view.0 {
        out.text(Field::ViewName, name);
        out.text(Field::ViewValue, value);
    }
    for (path, text) in &plan.sources {
        out.text(Field::SourcePath, path);
        out.text(Field::SourceText, text);
    }
    out.count(Field::Profiles, pieces.len());
    for (member, piece) in plan.members.iter().zip(pieces) {
        out.text(Field::Name, &member.name);
        out.text(Field::SideTitle, &plan.side_titles[member.side]);
        out.flag(Field::IsBase, member.side + 1 < plan.side_titles.len());
        out.append(piece.columns);
        kept.join(piece.kept);
    }
    (out.into_bytes(), Contents::new(plan, &kept))
}

/// The page with a gzipped report inside. Base64 cannot end an element, whatever names it holds.
pub fn with_page(page: &str, report: &[u8]) -> Result<String> {
    let parts =
        page.split_once("<head>").and_then(|(top, rest)| Some((top, rest.rsplit_once("</body>")?)));
    let Some((top, (middle, end))) = parts else {
        fail!(Unavailable, "This is not selftime’s page.")
    };
    Ok([top, "<head>", MARK, middle, DATA_OPENING, &BASE64.encode(report), "</script></body>", end]
        .concat())
}
