"""Fresh Firefox and Thunderbird profiles that never go online."""

import json

_OFFLINE = {
    # No name is looked up, so only an address such as 127.0.0.1 can be reached.
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.manage-offline-status": False,
    "network.prefetch-next": False,
    "app.update.enabled": False,
    "app.normandy.enabled": False,
    "extensions.update.enabled": False,
    "extensions.getAddons.cache.enabled": False,
    "extensions.blocklist.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "dom.push.connection.enabled": False,
    "toolkit.telemetry.enabled": False,
    "toolkit.telemetry.unified": False,
    "telemetry.fog.test.localhost_port": -1,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "browser.region.network.url": "",
    "browser.search.update": False,
    "browser.search.suggest.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.update.enabled": False,
}

FIREFOX = {
    "browser.shell.checkDefaultBrowser": False,
    "browser.startup.page": 0,
    "browser.startup.homepage_override.mstone": "ignore",
    "browser.aboutwelcome.enabled": False,
    "browser.preonboarding.enabled": False,
    "termsofuse.bypassNotification": True,
    "browser.newtabpage.enabled": False,
    "browser.topsites.contile.enabled": False,
    "keyword.enabled": False,
}

THUNDERBIRD = {
    "mail.shell.checkDefaultClient": False,
    "mailnews.start_page.enabled": False,
    "mailnews.start_page_override.mstone": "ignore",
    "mail.inappnotifications.enabled": False,
    "mail.rights.override": True,
    "mail.provider.suppress_dialog_on_startup": True,
    "mail.accountmanager.accounts": "account1",
    "mail.accountmanager.defaultaccount": "account1",
    "mail.accountmanager.localfoldersserver": "server1",
    "mail.account.account1.server": "server1",
    "mail.account.account1.identities": "id1",
    "mail.server.server1.type": "none",
    "mail.server.server1.hostname": "Local Folders",
    "mail.server.server1.name": "Local Folders",
    "mail.server.server1.userName": "nobody",
    "mail.server.server1.directory-rel": "[ProfD]Mail/Local Folders",
    "mail.identity.id1.useremail": "me@example.test",
    "mail.identity.id1.valid": True,
    "mail.identity.id1.draft_folder": "mailbox://nobody@Local%20Folders/Drafts",
}


def write_profile(folder, preferences):
    """Makes the default profile in `folder`, which is `.mozilla/firefox` or `.thunderbird` under HOME."""
    profile = folder / "profile"
    profile.mkdir(parents=True)
    (folder / "profiles.ini").write_text(
        "[General]\nStartWithLastProfile=1\n[Profile0]\nName=default\nIsRelative=1\nPath=profile\nDefault=1\n"
    )
    settings = {**_OFFLINE, **preferences}.items()
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in settings)
    (profile / "user.js").write_text("".join(lines))
    return profile


def environment(home):
    # Without the second, each installation makes a profile of its own and ignores the default one.
    return {"HOME": str(home), "MOZ_LEGACY_PROFILES": "1", "MOZ_CRASHREPORTER_DISABLE": "1"}
