package portal

import (
	"net/http"
	"net/url"

	"github.com/memo/memo/gateway/api"
)

const (
	themeCookie = "memo_theme"
	day         = 24 * 60 * 60 // seconds
)

// sessionCookie is named for the port, because a browser shares a host's cookies
// between its ports.
func sessionCookie(r *http.Request) string { return "memo_session" + (&url.URL{Host: r.Host}).Port() }

func cookie(r *http.Request, name string) string {
	c, err := r.Cookie(name)
	if err != nil {
		return ""
	}
	return c.Value
}

// setCookie is Lax, or a link followed from a chat would find nobody signed in.
func (v *visit) setCookie(name, value string, seconds int) {
	http.SetCookie(v.w, &http.Cookie{
		Name: name, Value: value, Path: root, MaxAge: seconds, HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: v.isSecure(),
	})
}

func (v *visit) isSecure() bool {
	return v.r.TLS != nil || v.r.Header.Get("X-Forwarded-Proto") == "https"
}

func signIn(v *visit) error {
	if v.r.Method == http.MethodHead { // a link checker must not use it up
		return nil
	}
	session, err := v.portal.SignIn(v.r, v.r.PathValue("secret"))
	if err == nil {
		v.setCookie(sessionCookie(v.r), session, 7*day)
	} else if v.call(http.MethodGet, "/v1/me", nil, nil) != nil {
		return err
	}
	if id := v.Get("w"); id != "" {
		return v.redirect(workspacePath(id))
	}
	return v.redirect(root)
}

func signOut(v *visit) error {
	if err := v.portal.SignOut(v.ctx(), v.session); err != nil && !hasCode(err, api.Unauthorized) {
		return err
	}
	v.setCookie(sessionCookie(v.r), "", -1)
	return v.redirect(root)
}

func home(v *visit) error {
	v.Me = fetch[api.Me](v, "/v1/me")
	return v.render("workspaces", "Workspaces", fetchAll[api.Workspace](v, "/v1/workspaces"))
}

// Theme is "light" or "dark", or empty to follow the system.
func (v *visit) Theme() string {
	if theme := cookie(v.r, themeCookie); theme == "light" || theme == "dark" {
		return theme
	}
	return ""
}
