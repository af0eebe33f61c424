//! The mode `TRIANGLES`: one code byte for each triangle, which mostly refers to recent edges and vertices.

use super::fault::Fault;
use super::stream::{Stream, Version, check_index_stride, push_index, reserve, unzigzag};

const HEADER: u8 = 0xe0;
const TABLE: usize = 16;

pub(super) fn decode(count: usize, stride: usize, source: &[u8]) -> Result<Vec<u8>, Fault> {
    check_index_stride(stride, "TRIANGLES")?;
    if !count.is_multiple_of(3) {
        return Err(Fault::PartialTriangle { count });
    }
    let (mut data, version) = Stream::open(source, HEADER)?;
    let (codes, table) = (data.take(count / 3)?, data.take_tail(TABLE)?);
    let mut output = reserve(count, stride)?;
    let (edges, vertices) = (Recent::filled_with([u32::MAX; 2]), Recent::filled_with(u32::MAX));
    let mut decoder = Decoder { data, version, table, next: 0, last: 0, edges, vertices };
    for &code in codes {
        for index in decoder.triangle(code)? {
            push_index(&mut output, index, stride);
        }
    }
    decoder.data.finish()?;
    Ok(output)
}

/// The last 16 things that were pushed.
struct Recent<T> {
    ring: [T; 16],
    newest: usize,
}

impl<T: Copy> Recent<T> {
    fn filled_with(value: T) -> Self {
        Self { ring: [value; 16], newest: 0 }
    }

    fn push(&mut self, value: T) {
        self.newest = (self.newest + 15) % 16;
        self.ring[self.newest] = value;
    }

    /// The newest has age 0.
    fn get(&self, age: u8) -> T {
        self.ring[(self.newest + usize::from(age)) % 16]
    }
}

/// Where the index of a corner comes from.
#[derive(Clone, Copy)]
enum Corner {
    /// The first vertex that has not been used yet.
    Next,
    /// A recent vertex of this age.
    Recent(u8),
    /// This far from the last index that was given as a step.
    Step(i32),
    /// The same, by a distance that is in the data.
    StoredStep,
}

struct Decoder<'a> {
    data: Stream<'a>,
    version: Version,
    /// The commonest pairs of second and third corners of triangles that share no edge.
    table: &'a [u8],
    next: u32,
    last: u32,
    edges: Recent<[u32; 2]>,
    vertices: Recent<u32>,
}

impl Decoder<'_> {
    fn triangle(&mut self, code: u8) -> Result<[u32; 3], Fault> {
        match nibbles(code) {
            [edge @ ..0xf, third] => self.on_edge(edge, third),
            [_, entry @ ..0xe] => {
                let [b, c] = nibbles(self.table[usize::from(entry)]).map(next_or_recent);
                self.apart([Corner::Next, b, c])
            }
            [_, first] => {
                let pair = self.data.byte()?;
                // A pair that the table would hold is spelt out only to mark the start of another mesh.
                if pair == 0 {
                    self.next = 0;
                }
                let a = if first == 0xe { Corner::Next } else { Corner::StoredStep };
                let [b, c] =
                    nibbles(pair).map(|code| if code == 0xf { Corner::StoredStep } else { next_or_recent(code) });
                self.apart([a, b, c])
            }
        }
    }

    /// A triangle that shares a recent edge.
    fn on_edge(&mut self, age: u8, third: u8) -> Result<[u32; 3], Fault> {
        let corner = match (third, self.version) {
            (0, _) => Corner::Next,
            (0xd, Version::V1) => Corner::Step(-1),
            (0xe, Version::V1) => Corner::Step(1),
            (0xf, _) => Corner::StoredStep,
            (age, _) => Corner::Recent(age),
        };
        let ([a, b], c) = (self.edges.get(age), self.index(corner)?);
        self.remember(corner, c);
        self.edges.push([c, b]);
        self.edges.push([a, c]);
        Ok([a, b, c])
    }

    /// A triangle that shares no recent edge. All its ages count from before the triangle.
    fn apart(&mut self, corners: [Corner; 3]) -> Result<[u32; 3], Fault> {
        let [a, b, c] = [self.index(corners[0])?, self.index(corners[1])?, self.index(corners[2])?];
        for (corner, index) in corners.into_iter().zip([a, b, c]) {
            self.remember(corner, index);
        }
        for edge in [[b, a], [c, b], [a, c]] {
            self.edges.push(edge);
        }
        Ok([a, b, c])
    }

    fn index(&mut self, corner: Corner) -> Result<u32, Fault> {
        let step = match corner {
            Corner::Next => {
                let index = self.next;
                self.next = index.wrapping_add(1);
                return Ok(index);
            }
            Corner::Recent(age) => return Ok(self.vertices.get(age)),
            Corner::Step(step) => step.cast_unsigned(),
            Corner::StoredStep => unzigzag(self.data.varint()?),
        };
        self.last = self.last.wrapping_add(step);
        Ok(self.last)
    }

    fn remember(&mut self, corner: Corner, index: u32) {
        if !matches!(corner, Corner::Recent(_)) {
            self.vertices.push(index);
        }
    }
}

fn next_or_recent(code: u8) -> Corner {
    code.checked_sub(1).map_or(Corner::Next, Corner::Recent)
}

/// The high half first.
fn nibbles(byte: u8) -> [u8; 2] {
    [byte >> 4, byte & 0xf]
}
