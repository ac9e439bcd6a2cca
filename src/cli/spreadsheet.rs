//! How are answers written as CSV that is safe to open in a spreadsheet?

use super::output::variant;
use crate::lines::Outcome;

pub const HEADER: &str = "id,theme,confidence,abstained,rival,rival_probability,warnings,error\n";

pub fn row(outcome: Outcome, out: &mut Vec<u8>) {
    let mut cells: [String; 8] = Default::default();
    match outcome {
        Ok(answer) => {
            let rival = answer.themes.get(answer.theme.iter().len());
            cells[0] = answer.id.unwrap_or_default().into();
            cells[1] = answer.theme.unwrap_or_default().into();
            cells[2] = format!("{:.4}", answer.confidence);
            cells[3] = variant(answer.abstained);
            (cells[4], cells[5]) = rival
                .map(|rival| (rival.theme.into(), format!("{:.4}", rival.probability)))
                .unwrap_or_default();
            cells[6] = answer.warnings.join(". ");
        }
        Err(failure) => {
            (cells[0], cells[7]) = (failure.id.unwrap_or_default().into(), failure.error)
        }
    }
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(out);
    writer.write_record(cells.map(|cell| inert(&cell))).expect("memory takes any write");
}

/// Puts an apostrophe before whatever could begin a formula, also after a separator, since a
/// spreadsheet may split the line differently from us.
fn inert(cell: &str) -> String {
    let (mut inert, mut may_begin) = (String::new(), true);
    for c in cell.chars().map(|c| if c.is_control() { ' ' } else { c }) {
        if may_begin && "=+-@＝＋－＠".contains(c) {
            inert.push('\'');
        }
        may_begin = matches!(c, ',' | ';') || (may_begin && (c.is_whitespace() || c == '"'));
        inert.push(c);
    }
    inert
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_cell_can_become_a_formula() {
        for (cell, expected) in
            [("=1+1", "'=1+1"), ("\t@SUM(A1)", " '@SUM(A1)"), ("a;-2", "a;'-2"), ("c-17", "c-17")]
        {
            assert_eq!(super::inert(cell), expected);
        }
    }
}
