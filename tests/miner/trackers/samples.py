"""Small exports in each format."""

import io
import zipfile

import openpyxl

from fixtures.standin import issue

ONE, TWO = issue("P-1", affects=["1.0", "1.1"], comments=1), issue("P-2")

ITEM = """<item><link>{link}</link><key id="{number}">P-{number}</key><summary>Café</summary>
<type id="1">Bug</type><status>Closed</status><resolution id="{resolution}">Fixed</resolution>
<reporter accountid="ada">Ada</reporter><created>Di, 4 Okt 2011 10:00:00 +0200</created>
<version>1.0</version><version>1.10</version><fixVersion>2.0</fixVersion>
<comments><comment created="Wed, 5 Oct 2011 10:00:00 +0000">Hello</comment></comments></item>"""

SERVER_CSV = """Summary,Issue key,Issue id,Issue Type,Status,Resolution,Reporter,Created,\
Affects Version/s,Affects Version/s,Fix Version/s,Comment,Comment
Café,P-1,11,Bug,Closed,Fixed,ada,04/Oct/11 8:00 AM,1.0,1.10,2.0,"05/Oct/11 10:00 AM;bo;a;b
c",
Open,P-2,12,Bug,Open,,,05/Oct/11 8:00 PM,,,,,
"""
CLOUD_CSV = """\ufeffSummary;Issue key;Issue id;Issue Type;Status;Resolution;Reporter;Reporter Id;\
Created;Affects versions;Affects versions;Fix versions;Comment
Café;P-1;11;Bug;Closed;Fixed;Ada L.;ada;10/4/2011 8:00;1.0;1.10;2.0;"05/Oct/11 10:00 AM;bo;a"
Open;P-2;12;Bug;Open;Unresolved;;;10/25/2011 20:00;;;;
"""


def xml(*numbers, total=None, link="https://jira.example.invalid/browse/P-1"):
    items = (ITEM.format(number=n, link=link, resolution=1 if n == 1 else -1) for n in numbers)
    return f'<rss><channel><issue total="{total or len(numbers)}"/>{"".join(items)}</channel></rss>'


def zipped(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()
