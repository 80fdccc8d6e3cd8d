//! One of TME's tab-separated tables.

use std::{path::Path, rc::Rc};

use gloaming_engine::{Error, File, Origin, Result, Value};

pub struct Row {
    headings: Rc<csv::StringRecord>,
    cells: csv::StringRecord,
    pub origin: Origin,
}

/// The rows of `dir/name.tsv`, by ascending Id: that is the order of play.
pub fn read(dir: &Path, name: &str) -> Result<Vec<Row>> {
    let file = File::on_disk(&dir.join(format!("{name}.tsv")));
    let text = file.text()?;
    let mut reader =
        csv::ReaderBuilder::new().delimiter(b'\t').has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut headings, mut rows) = (None::<Rc<csv::StringRecord>>, Vec::new());
    for record in reader.records() {
        let mut cells = record.map_err(|error| Error::new(error).at(file.origin()))?;
        // The reader's position is where the last record ended, which may be before some line ends.
        let start = cells.position().map_or(0, |position| position.byte() as usize);
        let origin = file.line_at(&text, text.len() - text[start..].trim_start_matches(['\r', '\n']).len());
        match &headings {
            _ if cells.iter().all(|cell| cell.trim().is_empty()) => {}
            Some(headings) => rows.push(Row { headings: headings.clone(), cells, origin }),
            None => {
                cells.trim();
                if !cells.iter().any(|heading| heading.eq_ignore_ascii_case("Symbol")) {
                    return Err(Error::new("expected headings separated by tabs, among them `Symbol`").at(origin));
                }
                headings = Some(cells.into());
            }
        }
    }
    if headings.is_none() {
        return Err(Error::new("the table is empty: it has not even its headings").at(file.origin()));
    }
    if name != "variables" {
        let mut numbered = rows.into_iter().map(|row| Ok((row.int("Id")?, row))).collect::<Result<Vec<_>>>()?;
        numbered.sort_by_key(|(id, _)| *id);
        rows = numbered.into_iter().map(|(_, row)| row).collect();
    }
    Ok(rows)
}

impl Row {
    pub fn fault(&self, column: &str, error: Error) -> Error {
        error.about(format_args!("column `{column}`")).at(self.origin.clone())
    }

    /// The cell as it is. A short row is empty in the columns that it lacks.
    pub fn raw(&self, column: &str) -> Result<&str> {
        let index = self.headings.iter().position(|heading| heading.eq_ignore_ascii_case(column));
        let missing =
            || Error::new(format_args!("the table has no column `{column}`")).at(Origin::new(&self.origin.file, 1));
        Ok(self.cells.get(index.ok_or_else(missing)?).unwrap_or_default())
    }

    pub fn text(&self, column: &str) -> Result<&str> {
        self.raw(column).map(str::trim)
    }

    pub fn int(&self, column: &str) -> Result<i64> {
        let text = self.text(column)?;
        text.parse().map_err(|_| self.fault(column, Value::from(text).is_not("a whole number")))
    }

    /// Its symbol in lower case.
    pub fn id(&self) -> Result<String> {
        let symbol = self.text("Symbol")?;
        if symbol.is_empty() || !symbol.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
            return Err(self.fault("Symbol", Value::from(symbol).is_not("letters, digits and `_`")));
        }
        Ok(symbol.to_lowercase())
    }

    /// Whether a column of words joined by `+` has this one.
    pub fn lists(&self, column: &str, word: &str) -> Result<bool> {
        Ok(self.text(column)?.split('+').any(|other| other.trim().eq_ignore_ascii_case(word)))
    }

    pub fn flag(&self, flag: &str) -> Result<bool> {
        self.lists("Flags", flag)
    }

    /// What the cell's word means, among `meanings`.
    pub fn word<T: Copy>(&self, column: &str, meanings: &[(&str, T)]) -> Result<T> {
        let text = self.text(column)?;
        let found = meanings.iter().find(|(word, _)| word.eq_ignore_ascii_case(text)).map(|(_, meaning)| *meaning);
        let words = || Vec::from_iter(meanings.iter().map(|(word, _)| *word)).join(", ");
        found.ok_or_else(|| self.fault(column, Value::from(text).is_not(format_args!("one of {}", words()))))
    }
}
