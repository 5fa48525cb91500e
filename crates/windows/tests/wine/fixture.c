// A Win32 program that prints a line for each thing that happens to it. Its arguments are its title and its place.
#include <stdarg.h>
#include <stdio.h>
#include <windows.h>

enum { BUTTON = 1, FIELD, SAVE };
static HWND field;

// When the pointer or the focus moves, Wine resets the keys to what X has, which would let go of a
// modifier that the test is sending by then. Reading a pixel waits for X, and the wait takes in its events.
static void catch_up_with_x(void) {
    HDC screen = GetDC(NULL);
    GetPixel(screen, 0, 0), ReleaseDC(NULL, screen);
    MsgWaitForMultipleObjects(0, NULL, FALSE, 0, QS_ALLINPUT);
}

static void journal(const WCHAR *format, ...) {
    WCHAR line[1024];
    char bytes[4096];
    DWORD written;
    va_list values;
    va_start(values, format);
    wvsprintfW(line, format, values);
    va_end(values);
    for (WCHAR *at = line; *at; at++)
        *at = *at == '\r' ? '<' : *at == '\n' ? '>' : *at;
    int length = WideCharToMultiByte(CP_UTF8, 0, line, -1, bytes, sizeof bytes, NULL, NULL);
    bytes[length - 1] = '\n';
    catch_up_with_x();
    WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), bytes, length, &written, NULL);
}

// A picture, a format of its own, and text.
static void copy(HWND window) {
    HGLOBAL own = GlobalAlloc(GHND, 8), text = GlobalAlloc(GHND, 16);
    DWORD pixels[4] = {0x102030, 0x102030, 0x102030, 0x102030};
    lstrcpyA(GlobalLock(own), "private"), GlobalUnlock(own);
    lstrcpyW(GlobalLock(text), L"earlier"), GlobalUnlock(text);
    OpenClipboard(window), EmptyClipboard();
    SetClipboardData(RegisterClipboardFormatW(L"Fixture"), own);
    SetClipboardData(CF_UNICODETEXT, text);
    SetClipboardData(CF_BITMAP, CreateBitmap(2, 2, 1, 32, pixels));
    CloseClipboard();
    journal(L"copied");
}

static void tell_clipboard(HWND window) {
    OpenClipboard(window);
    const char *own = GlobalLock(GetClipboardData(RegisterClipboardFormatW(L"Fixture")));
    const WCHAR *text = GlobalLock(GetClipboardData(CF_UNICODETEXT));
    const BITMAPINFOHEADER *picture = GlobalLock(GetClipboardData(CF_DIB));
    journal(L"clipboard %hs %s %d", own ? own : "-", text ? text : L"-", picture ? picture->biWidth : 0);
    CloseClipboard();
}

static void key(HWND window, WPARAM code, LPARAM details) {
    if (code == VK_F5) copy(window);
    else if (code == VK_F6) tell_clipboard(window);
    else if (code == VK_F7) MessageBoxW(window, L"Sure?", L"Question", MB_OK), journal(L"answered");
    else if (code == VK_F8) journal(L"hung"), Sleep(INFINITE);
    else if (code != VK_PACKET && code != VK_SHIFT && code != VK_CONTROL)
        journal(L"key %x ctrl=%d shift=%d extended=%d", (int)code, GetKeyState(VK_CONTROL) < 0,
                GetKeyState(VK_SHIFT) < 0, (int)(details >> 24 & 1));
}

static LRESULT CALLBACK handle(HWND window, UINT message, WPARAM w, LPARAM l) {
    WCHAR text[512];
    RECT place;
    POINT at = {(short)LOWORD(l), (short)HIWORD(l)};
    ClientToScreen(window, &at);
    switch (message) {
    case WM_COMMAND:
        // Windows' own controls send events. Wine's do not.
        NotifyWinEvent(EVENT_OBJECT_STATECHANGE, window, OBJID_CLIENT, CHILDID_SELF);
        if (LOWORD(w) != FIELD) journal(L"press %s", LOWORD(w) == SAVE ? L"save" : L"button");
        else if (HIWORD(w) == EN_CHANGE) GetWindowTextW(field, text, 512), journal(L"text %s", text);
        return 0;
    case WM_LBUTTONDOWN: journal(L"down %d,%d ctrl=%d", at.x, at.y, !!(w & MK_CONTROL)); return 0;
    case WM_LBUTTONUP: journal(L"up %d,%d", at.x, at.y); return 0;
    case WM_LBUTTONDBLCLK: journal(L"double %d,%d", at.x, at.y); return 0;
    case WM_RBUTTONUP: journal(L"right %d,%d", at.x, at.y); return 0;
    case WM_MOUSEMOVE: if (w & MK_LBUTTON) journal(L"dragging"); return 0;
    case WM_MOUSEWHEEL: journal(L"wheel %d", GET_WHEEL_DELTA_WPARAM(w)); return 0;
    case WM_SETFOCUS: SetFocus(field); return 0;
    case WM_WINDOWPOSCHANGED:
        GetWindowRect(window, &place);
        if (IsIconic(window)) journal(L"minimized");
        else journal(L"place %d,%d %dx%d", place.left, place.top, place.right - place.left, place.bottom - place.top);
        break;
    case WM_DESTROY: journal(L"closed"), PostQuitMessage(0); return 0;
    }
    return DefWindowProcW(window, message, w, l);
}

static void tell_middle(const WCHAR *name, HWND control) {
    RECT place;
    GetWindowRect(control, &place);
    journal(L"%s %d,%d", name, (place.left + place.right) / 2, (place.top + place.bottom) / 2);
}

int WINAPI wWinMain(HINSTANCE program, HINSTANCE unused, PWSTR line, int show) {
    int place = _wtoi(__wargv[2]);
    // Its place is also the red of its background.
    WNDCLASSW class = {.style = CS_DBLCLKS, .lpfnWndProc = handle, .lpszClassName = L"Fixture",
                       .hbrBackground = CreateSolidBrush(RGB(place, 120, 30))};
    RegisterClassW(&class);
    HMENU bar = CreateMenu(), file = CreatePopupMenu();
    AppendMenuW(file, MF_STRING, SAVE, L"&Save\tCtrl+S");
    AppendMenuW(bar, MF_POPUP, (UINT_PTR)file, L"&File");
    HWND window = CreateWindowW(L"Fixture", __wargv[1], WS_OVERLAPPEDWINDOW, place, place, 500, 400, NULL, bar, program, NULL);
    HWND button = CreateWindowW(L"BUTTON", L"Go", WS_CHILD | WS_VISIBLE, 10, 10, 80, 30, window, (HMENU)BUTTON, program, NULL);
    field = CreateWindowW(L"EDIT", L"", WS_CHILD | WS_VISIBLE | ES_MULTILINE | ES_AUTOVSCROLL, 10, 50, 300, 80, window,
                          (HMENU)FIELD, program, NULL);
    CreateWindowW(L"Fixture", L"Never shown", WS_OVERLAPPEDWINDOW, 0, 0, 100, 100, NULL, NULL, program, NULL);
    ShowWindow(window, SW_SHOW), UpdateWindow(window);
    tell_middle(L"button", button);
    MSG message;
    while (GetMessageW(&message, NULL, 0, 0) > 0) {
        if (message.message == WM_KEYDOWN) key(window, message.wParam, message.lParam);
        TranslateMessage(&message), DispatchMessageW(&message);
    }
    return 0;
}
