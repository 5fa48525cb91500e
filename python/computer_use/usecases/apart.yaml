# How a case starts an app on Linux so that it shares nothing with an instance that the user is running.
# An app that is listed, by its registry id, can be started beside one. `settings` are files under XDG_CONFIG_HOME.
settings:
  # GNOME Calculator would fetch exchange rates as it starts.
  glib-2.0/settings/keyfile: |
    [org/gnome/calculator]
    refresh-interval=0
  libreoffice/4/user/registrymodifications.xcu: |
    <?xml version="1.0" encoding="UTF-8"?>
    <oor:items xmlns:oor="http://openoffice.org/2001/registry">
      <item oor:path="/org.openoffice.Office.Common/Misc">
        <prop oor:name="ShowTipOfTheDay" oor:op="fuse"><value>false</value></prop>
      </item>
      <item oor:path="/org.openoffice.Office.Jobs/Jobs/org.openoffice.Office.Jobs:Job['UpdateCheck']/Arguments">
        <prop oor:name="AutoCheckEnabled" oor:op="fuse" oor:type="xs:boolean" xmlns:xs="http://www.w3.org/2001/XMLSchema"><value>false</value></prop>
      </item>
    </oor:items>
apps:
  org.xfce.mousepad: {arguments: --disable-server}
  featherpad: {arguments: --standalone}
  org.gnome.gedit: {arguments: --standalone}
  org.gnome.TextEditor: {arguments: --standalone}
  geany: {arguments: --new-instance}
  org.gnome.Calculator: {}
  gtk3-widget-factory: {}
  gtk3-demo: {}
  # One instance runs for each folder of settings.
  org.libreoffice.Calc: &by_settings {bySettings: true}
  org.libreoffice.Writer: *by_settings
  org.libreoffice.LibreOffice: *by_settings
