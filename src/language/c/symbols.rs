//! Keeps a function to the file that defines it. The linker would send every call of that name to one file's.

use std::collections::{BTreeSet, HashSet};

use object::{Object, ObjectSection, ObjectSymbol, SymbolKind};

use crate::process::File;

/// In 64-bit ELF: where the file's header has the place of the sections' headers, and the size of those and of a symbol.
const SECTIONS_AT: usize = 0x28;
const SECTION_SIZE: usize = 64;
const SYMBOL_SIZE: usize = 24;
/// Where a section's header has its place in the file, which its length follows.
const PLACE_AT: usize = 0x18;

/// Whether it defines a symbol that a linker's complaint has, in its mangled form. An object that cannot be read may.
pub fn supplies(object: &File, said: &str) -> bool {
    let Ok(file) = object::File::parse(&object.bytes[..]) else {
        return true;
    };
    let mut defined = file
        .symbols()
        .filter(|it| !it.is_undefined() && !it.is_local());
    defined.any(|it| {
        it.name().is_ok_and(|name| {
            said.contains(&format!("reference to `{name}'"))
                || said.contains(&format!("symbol: {name}\n"))
        })
    })
}

/// The symbols that these objects use, and that none of them defines.
pub fn left_open(objects: &[File]) -> BTreeSet<String> {
    let (mut used, mut defined) = (BTreeSet::new(), BTreeSet::new());
    for file in (objects.iter()).filter_map(|it| object::File::parse(&it.bytes[..]).ok()) {
        for symbol in file.symbols().filter(|it| !it.is_local()) {
            let names = if symbol.is_undefined() {
                &mut used
            } else {
                &mut defined
            };
            names.extend(symbol.name().map(str::to_owned));
        }
    }
    &used - &defined
}

/// The functions that these objects define for good.
pub fn functions(objects: &[File]) -> HashSet<String> {
    let files = (objects.iter()).filter_map(|it| object::File::parse(&it.bytes[..]).ok());
    let names = |file: object::File| {
        let strong = file
            .symbols()
            .filter(|it| it.is_definition() && it.is_global() && !it.is_weak());
        Vec::from_iter(strong.filter_map(|it| Some(it.name().ok()?.to_owned())))
    };
    files.flat_map(names).collect()
}

/// Gives a name of its own to each function that `is_private` chooses. The object's own calls go by number, and so follow.
/// An object of another format stays as it is.
pub fn keep_private(object: &File, tag: usize, mut is_private: impl FnMut(&str) -> bool) -> File {
    let mut renamed = || {
        let file = object::File::parse(&object.bytes[..]).ok()?;
        let (symbols, names) = (
            file.section_by_name(".symtab").filter(|_| file.is_64())?,
            file.section_by_name(".strtab")?,
        );
        let (mut bytes, mut table) = (object.bytes.to_vec(), names.data().ok()?.to_vec());
        let mut write = |at: usize, new: &[u8]| {
            bytes.get_mut(at..at + new.len())?.copy_from_slice(new);
            Some(())
        };
        for symbol in file.symbols() {
            let is_shared = symbol.is_definition() && symbol.is_global() && !symbol.is_weak();
            let name = symbol.name().ok()?;
            if is_shared && symbol.kind() == SymbolKind::Text && is_private(name) {
                let at = symbols.file_range()?.0 as usize + symbol.index().0 * SYMBOL_SIZE;
                write(at, &(table.len() as u32).to_ne_bytes())?;
                table.extend(format!("{name}.{tag}\0").bytes());
            }
        }
        // The longer table of names goes at the end.
        let sections = object.bytes.get(SECTIONS_AT..)?.first_chunk()?;
        let header = u64::from_ne_bytes(*sections) as usize + names.index().0 * SECTION_SIZE;
        let range = [object.bytes.len(), table.len()].map(|it| (it as u64).to_ne_bytes());
        write(header + PLACE_AT, range.as_flattened())?;
        (table.len() as u64 > names.size()).then(|| File::plain([bytes, table].concat()))
    };
    renamed().unwrap_or_else(|| object.clone())
}
