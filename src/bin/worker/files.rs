//! Reading the user's files and the site's own, without waiting on the event loop.

use fewgenes::formats::Input;
use fewgenes::knowledge::{KnowledgeError, Source};
use js_sys::Uint8Array;
use send_wrapper::SendWrapper;
use std::borrow::Cow;
use std::io::{self, BufReader, Read};
use wasm_bindgen::JsValue;
use web_sys::{File, FileReaderSync, XmlHttpRequest, XmlHttpRequestResponseType};

/// Each read is a round trip to the browser, so they are large.
const SLICE_BYTES: usize = 4 << 20;

/// A file that the user chose. It is read in slices and never held whole.
pub struct ChosenFile {
    name: String,
    file: SendWrapper<File>,
}

impl ChosenFile {
    pub fn new(file: &File) -> Self {
        Self { name: file.name(), file: SendWrapper::new(file.clone()) }
    }
}

impl Input for ChosenFile {
    fn name(&self) -> &str {
        &self.name
    }

    fn is_from_folder(&self) -> bool {
        self.name.contains('/')
    }

    fn size(&self) -> u64 {
        self.file.size() as u64
    }

    fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        let slices = Slices { file: &self.file, position: 0.0 };
        Ok(Box::new(BufReader::with_capacity(SLICE_BYTES, slices)))
    }
}

struct Slices<'a> {
    file: &'a File,
    position: f64,
}

impl Slices<'_> {
    fn next(&mut self, most: usize) -> Result<Uint8Array, JsValue> {
        let slice = self.file.slice_with_f64_and_f64(self.position, self.position + most as f64)?;
        self.position += slice.size();
        Ok(Uint8Array::new(&FileReaderSync::new()?.read_as_array_buffer(&slice)?.into()))
    }
}

impl Read for Slices<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = self.next(buffer.len()).map_err(|_| {
            io::Error::other("it is a folder, or has changed or moved since it was chosen")
        })?;
        let length = bytes.length() as usize;
        bytes.copy_to(&mut buffer[..length]);
        Ok(length)
    }
}

/// The knowledge files of the site at this address.
#[derive(Default)]
pub struct Site(pub String);

impl Source for Site {
    fn load(&self, file: &str) -> Result<Option<Cow<'_, [u8]>>, KnowledgeError> {
        let unreadable = |cause| KnowledgeError::Unreadable { file: file.into(), cause };
        match get(&format!("{}knowledge/{file}", self.0)) {
            Ok((200, bytes)) => Ok(Some(bytes.into())),
            // Object stores say "forbidden" of a file that they lack.
            Ok((403 | 404, _)) => Ok(None),
            Ok((status, _)) => Err(unreadable(format!("the site answered {status}"))),
            Err(_) => Err(unreadable("the site cannot be reached".into())),
        }
    }
}

/// The status and body of the site's answer to a GET.
fn get(address: &str) -> Result<(u16, Vec<u8>), JsValue> {
    let request = XmlHttpRequest::new()?;
    request.open_with_async("GET", address, false)?;
    request.set_response_type(XmlHttpRequestResponseType::Arraybuffer);
    request.send()?;
    Ok((request.status()?, Uint8Array::new(&request.response()?).to_vec()))
}
