/* A replacement for <conio.h> on Windows. An online judge has no keyboard, so no call blocks. */
#pragma once
static int getch(void) { return '\r'; }
#define _getch getch
#define getche getch
#define _getche getch
#define kbhit getch
#define _kbhit getch
