//! Where does a JSON value end?

/// Whether a line is exactly one object.
pub fn is_whole(line: &[u8]) -> bool {
    line.starts_with(b"{")
        && Nesting::default().end_of_value(line) == Some(line.trim_ascii_end().len())
}

/// Follows brackets and strings across chunks, without parsing.
#[derive(Default)]
pub struct Nesting {
    begun: bool,
    depth: usize,
    in_string: bool,
    escaped: bool,
}

impl Nesting {
    /// The length of the part of `chunk` that completes the value.
    pub fn end_of_value(&mut self, chunk: &[u8]) -> Option<usize> {
        for (at, &byte) in chunk.iter().enumerate() {
            let is_outside = std::mem::replace(&mut self.begun, true) && self.depth == 0;
            match byte {
                _ if self.escaped => self.escaped = false,
                b'"' => self.in_string = !self.in_string,
                b'\\' if self.in_string => self.escaped = true,
                _ if self.in_string => {}
                b',' | b']' | b'\n' if is_outside => return Some(at),
                b'{' | b'[' => self.depth += 1,
                b'}' | b']' if self.depth <= 1 => return Some(at + 1),
                b'}' | b']' => self.depth -= 1,
                _ => {}
            }
        }
        None
    }
}
