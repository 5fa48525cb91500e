//! UI Automation's client. Every `unsafe` block here calls methods of interfaces that are still referenced.

use std::cell::OnceCell;
use std::hash::{Hash, Hasher};
use std::mem::ManuallyDrop;

use computer_use_core::WindowId;
use windows::Win32::Foundation::SysAllocStringLen;
use windows::Win32::System::Com::*;
use windows::Win32::System::Variant::VARIANT;
use windows::Win32::UI::Accessibility::*;
use windows::core::{BSTR, Interface, Result};

use super::variant::value_of;
use super::{Native, hwnd, unscaled};
use crate::system::{Automation, Cached, Element, Request, UiaResult, failure};

const START: TextPatternRangeEndpoint = TextPatternRangeEndpoint_Start;
const END: TextPatternRangeEndpoint = TextPatternRangeEndpoint_End;
/// Further than any password goes.
const FAR: i32 = 1 << 20;

#[derive(Debug, PartialEq, Eq)]
struct Shared(IUIAutomationElement);

// SAFETY: it was made in the multithreaded apartment, and is called only by workers, which are all in that.
unsafe impl Send for Shared {}
unsafe impl Sync for Shared {}

impl Hash for Shared {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.as_raw().hash(state);
    }
}

fn native(element: &Element) -> &IUIAutomationElement {
    &element.native::<Shared>().0
}

fn create() -> Result<IUIAutomation> {
    unsafe {
        // Elements outlive the workers that fetched them, so the apartment is kept for good.
        CoIncrementMTAUsage()?;
        CoInitializeEx(None, COINIT_MULTITHREADED).ok()?;
        let client: IUIAutomation = CoCreateInstance(&CUIAutomation8, None, CLSCTX_INPROC_SERVER)?;
        // Or each pattern would first take the keyboard from the person.
        _ = client.cast::<IUIAutomation2>().and_then(|client| client.SetAutoSetFocus(false));
        Ok(client)
    }
}

fn call<T>(job: impl FnOnce(&IUIAutomation) -> Result<T>) -> UiaResult<T> {
    thread_local! {
        // Never released: a thread's destructors run under the loader's lock, where COM may deadlock.
        static CLIENT: ManuallyDrop<OnceCell<Result<IUIAutomation>>> = const { ManuallyDrop::new(OnceCell::new()) };
    }
    let outcome =
        unscaled(|| CLIENT.with(|client| job(client.get_or_init(create).as_ref().map_err(Clone::clone)?)));
    // A null, as for a pattern that an element lacks, is an error whose code is success.
    outcome.map_err(|error| if error.code().is_ok() { failure::NOT_SUPPORTED } else { error.code().0 as u32 })
}

fn optional<T>(outcome: Result<T>) -> Result<Option<T>> {
    outcome.map(Some).or_else(|error| if error.code().is_ok() { Ok(None) } else { Err(error) })
}

fn cache_request(client: &IUIAutomation, properties: &[i32]) -> Result<IUIAutomationCacheRequest> {
    unsafe {
        let request = client.CreateCacheRequest()?;
        // The control view leaves out some of Qt's controls, and the texts in WPF's rows.
        request.SetTreeFilter(&client.RawViewCondition()?)?;
        // An older Windows does not know the newer ones.
        properties.iter().for_each(|&id| _ = request.AddProperty(UIA_PROPERTY_ID(id)));
        Ok(request)
    }
}

fn cached(element: IUIAutomationElement, properties: &[i32]) -> Cached {
    let get = |id| unsafe { element.GetCachedPropertyValue(UIA_PROPERTY_ID(id)) }.ok();
    let values = properties.iter().filter_map(|&id| Some((id, value_of(&get(id)?)?))).collect();
    Cached { element: Element::new(Shared(element)), values }
}

fn pattern<T: Interface>(element: &Element, id: UIA_PATTERN_ID) -> Result<T> {
    unsafe { native(element).GetCurrentPattern(id) }?.cast()
}

/// The whole text, and the selection if there is one.
fn ranges(element: &Element) -> Result<(IUIAutomationTextRange, Option<IUIAutomationTextRange>)> {
    let text: IUIAutomationTextPattern = pattern(element, UIA_TextPatternId)?;
    unsafe {
        let selection = match optional(text.GetSelection())? {
            Some(all) if all.Length()? > 0 => Some(all.GetElement(0)?),
            _ => None,
        };
        Ok((text.DocumentRange()?, selection))
    }
}

/// `BSTR::from` makes a null of empty text, which providers refuse.
fn bstr(text: &str) -> BSTR {
    if text.is_empty() { unsafe { SysAllocStringLen(None) } } else { BSTR::from(text) }
}

/// From the start of `whole` to one end of `part`.
fn up_to(
    whole: &IUIAutomationTextRange,
    part: &IUIAutomationTextRange,
    end: TextPatternRangeEndpoint,
) -> Result<IUIAutomationTextRange> {
    unsafe {
        let head = whole.Clone()?;
        head.MoveEndpointByRange(END, part, end).map(|()| head)
    }
}

fn text_of(range: &IUIAutomationTextRange) -> Result<String> {
    Ok(String::from_utf16_lossy(&unsafe { range.GetText(-1) }?))
}

impl Automation for Native {
    fn connect(&self) -> UiaResult<()> {
        call(|_| Ok(()))
    }

    fn element_of(&self, window: WindowId, properties: &[i32]) -> UiaResult<Cached> {
        call(|client| unsafe {
            Ok(cached(
                client.ElementFromHandleBuildCache(hwnd(window), &cache_request(client, properties)?)?,
                properties,
            ))
        })
    }

    fn refresh(&self, element: &Element, properties: &[i32]) -> UiaResult<Cached> {
        call(|client| unsafe {
            Ok(cached(native(element).BuildUpdatedCache(&cache_request(client, properties)?)?, properties))
        })
    }

    fn children(&self, parent: &Element, on_screen_only: bool, properties: &[i32]) -> UiaResult<Vec<Cached>> {
        call(|client| unsafe {
            let request = cache_request(client, properties)?;
            let wanted = match on_screen_only {
                true => client.CreatePropertyCondition(UIA_IsOffscreenPropertyId, &VARIANT::from(false))?,
                false => client.CreateTrueCondition()?,
            };
            let found = optional(native(parent).FindAllBuildCache(TreeScope_Children, &wanted, &request))?;
            let Some(found) = found else { return Ok(Vec::new()) };
            (0..found.Length()?).map(|index| Ok(cached(found.GetElement(index)?, properties))).collect()
        })
    }

    fn find_item(&self, container: &Element, name: &str) -> UiaResult<Option<Element>> {
        call(|_| unsafe {
            let items: IUIAutomationItemContainerPattern = pattern(container, UIA_ItemContainerPatternId)?;
            let found = optional(items.FindItemByProperty(None, UIA_NamePropertyId, &VARIANT::from(name)))?;
            Ok(found.map(|item| Element::new(Shared(item))))
        })
    }

    fn text(&self, element: &Element) -> UiaResult<String> {
        call(|_| {
            text_of(&unsafe {
                pattern::<IUIAutomationTextPattern>(element, UIA_TextPatternId)?.DocumentRange()
            }?)
        })
    }

    fn text_to_selection(&self, element: &Element) -> UiaResult<Option<[String; 2]>> {
        call(|_| {
            let (whole, Some(selection)) = ranges(element)? else { return Ok(None) };
            let head = |end| text_of(&up_to(&whole, &selection, end)?);
            Ok(Some([head(START)?, head(END)?]))
        })
    }

    fn text_offsets(&self, element: &Element) -> UiaResult<[usize; 3]> {
        call(|_| {
            let (whole, selection) = ranges(element)?;
            let offset = |part, end| -> Result<usize> {
                let moved =
                    unsafe { up_to(&whole, part, end)?.MoveEndpointByUnit(END, TextUnit_Character, -FAR) }?;
                Ok(moved.unsigned_abs() as usize)
            };
            let all = offset(&whole, END)?;
            selection
                .as_ref()
                .map_or(Ok([all; 3]), |part| Ok([offset(part, START)?, offset(part, END)?, all]))
        })
    }

    fn request(&self, element: &Element, request: &Request) -> UiaResult<()> {
        let expander = || pattern::<IUIAutomationExpandCollapsePattern>(element, UIA_ExpandCollapsePatternId);
        call(|_| unsafe {
            match request {
                Request::Invoke => {
                    pattern::<IUIAutomationInvokePattern>(element, UIA_InvokePatternId)?.Invoke()
                }
                Request::Toggle => {
                    pattern::<IUIAutomationTogglePattern>(element, UIA_TogglePatternId)?.Toggle()
                }
                Request::Select => {
                    pattern::<IUIAutomationSelectionItemPattern>(element, UIA_SelectionItemPatternId)?
                        .Select()
                }
                Request::Expand => expander()?.Expand(),
                Request::Collapse => expander()?.Collapse(),
                Request::SetFocus => native(element).SetFocus(),
                Request::SetValue(text) => {
                    pattern::<IUIAutomationValuePattern>(element, UIA_ValuePatternId)?.SetValue(&bstr(text))
                }
                Request::ScrollIntoView => {
                    pattern::<IUIAutomationScrollItemPattern>(element, UIA_ScrollItemPatternId)?
                        .ScrollIntoView()
                }
                Request::Realize => {
                    pattern::<IUIAutomationVirtualizedItemPattern>(element, UIA_VirtualizedItemPatternId)?
                        .Realize()
                }
                &Request::ScrollLine { down } => {
                    let line = if down { ScrollAmount_SmallIncrement } else { ScrollAmount_SmallDecrement };
                    pattern::<IUIAutomationScrollPattern>(element, UIA_ScrollPatternId)?
                        .Scroll(ScrollAmount_NoAmount, line)
                }
                &Request::PlaceCaret(at) => {
                    let whole =
                        pattern::<IUIAutomationTextPattern>(element, UIA_TextPatternId)?.DocumentRange()?;
                    let range = up_to(&whole, &whole, START)?;
                    range.MoveEndpointByUnit(END, TextUnit_Character, at as i32)?;
                    range.MoveEndpointByRange(START, &range.Clone()?, END)?;
                    range.Select()
                }
            }
        })
    }
}
