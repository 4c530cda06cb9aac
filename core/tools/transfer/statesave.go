package transfer

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"pi-browser/core/call"
	"pi-browser/core/login"
	"pi-browser/core/page"
	"pi-browser/core/policy"
	"pi-browser/core/port"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

type saveOptions struct {
	all, overwrite bool
	// routine is for the saves that nobody asked for. They are many, so they skip origins that cannot have changed.
	routine bool
	// closing says that the tabs may be about to close, and that their sessionStorage should pass to the next.
	closing bool
}

func (s *stateCall) save(ctx context.Context, path string, options saveOptions) error {
	to := port.Destination{Path: path, Replace: options.overwrite, Private: true}
	if err := s.CheckDestination(ctx, to); err != nil {
		return err
	}
	shown, others, err := webTabs(ctx, s.Call)
	if err != nil {
		return err
	}
	options.all = options.all || ownsBrowser(s.Call)
	if !options.all {
		others = nil
	}
	origins := s.Session.Origins()
	var open []string
	for _, tab := range slices.Concat(shown, others) {
		open = append(open, login.OriginOf(tab.URL))
	}
	origins = slices.Compact(slices.Sorted(slices.Values(append(origins, open...))))
	if len(origins) == 0 && !options.all {
		return wire.Errorf(wire.InvalidArgument, "This session has used no site, so nothing was saved. "+
			"Open the site first, or give all to save every login of the user's.")
	}
	origins = slices.DeleteFunc(origins, s.leavesOut)
	inTabs, err := s.readTabs(ctx, shown, options)
	if err != nil {
		return err
	}
	var saved login.State
	err = inSpareTab(ctx, s.Call, func(p *page.Page, v login.Visitor) (err error) {
		var sites []string
		for _, origin := range origins {
			stored, known := s.Session.Storage().Cached(origin)
			if isOpen := slices.Contains(open, origin); !known || !options.routine || isOpen {
				s.Progress("Saving %s", quote.URL(origin))
				var site string
				site, stored, err = s.readOrigin(ctx, p, v, origin, stored)
				sites = append(sites, site, login.HostOf(origin))
				if err == nil && options.routine && !isOpen {
					s.Session.Storage().Remember(stored)
				} else if err := s.warn(ctx, err, "The storage of %s was not saved", quote.URL(origin)); err != nil {
					return err
				}
			}
			stored.Origin, stored.Session = origin, inTabs[origin]
			if !stored.Empty() {
				saved.Origins = append(saved.Origins, stored)
			}
		}
		saved.Cookies, err = login.Cookies(ctx, p.Session())
		saved.Cookies = slices.DeleteFunc(saved.Cookies, func(c login.Cookie) bool { return !options.all && !slices.ContainsFunc(sites, c.BelongsTo) })
		saved.Cookies = slices.DeleteFunc(saved.Cookies, func(c login.Cookie) bool { return s.leavesOut("https://" + strings.TrimPrefix(c.Domain, ".")) })
		return err
	})
	if err != nil {
		return err
	}
	return s.write(ctx, to, saved)
}

// readOrigin visits an origin, and returns its site, its localStorage and its databases. If it cannot get there, what was known stands.
func (s *stateCall) readOrigin(ctx context.Context, p *page.Page, v login.Visitor, origin string, known login.Origin) (string, login.Origin, error) {
	site, err := v.Go(ctx, origin)
	if err != nil {
		return site, known, err
	}
	stored := login.Origin{Origin: origin}
	if stored.Local, err = login.Local.Read(ctx, p, origin); err != nil {
		return site, stored, err
	}
	names, err := login.DatabaseNames(ctx, p, origin)
	if err != nil {
		return site, stored, s.warn(ctx, err, "The IndexedDB of %s was not saved", quote.URL(origin))
	}
	for _, name := range names {
		db, leftOut, err := login.ReadDatabase(ctx, p, origin, name)
		if err == nil {
			stored.Databases = append(stored.Databases, db)
		} else if err := s.warn(ctx, err, "%s was not saved", databaseOf(origin, name)); err != nil {
			return site, stored, err
		}
		if leftOut != "" {
			s.warnings = append(s.warnings, databaseOf(origin, name)+" was saved without "+leftOut+".")
		}
	}
	return site, stored, nil
}

// leavesOut reports, with a warning, whether the rules keep a site's login from the agent.
func (s *stateCall) leavesOut(origin string) bool {
	site := policy.SiteOf(origin)
	if s.Gate.Visit(site, policy.Read) == nil {
		return false
	}
	if warning := "The rules protect " + site + ", so its login was not saved."; !slices.Contains(s.warnings, warning) {
		s.warnings = append(s.warnings, warning)
	}
	return true
}

func (s *stateCall) write(ctx context.Context, to port.Destination, saved login.State) error {
	saved.Fit(func(origin string, db login.Database) {
		s.warnings = append(s.warnings, databaseOf(origin, db.Name)+" was not saved, since the file would be too large.")
	})
	content, err := saved.Encode()
	if err != nil {
		return err
	}
	file, err := s.Files().Write(ctx, to, content)
	if err == nil {
		s.report("Saved", saved, "to "+file.Path)
		s.ListFile(file)
	}
	return err
}

// readTabs returns sessionStorage by origin: that of the last tab that shows it, or else what still waits for a tab.
func (s *stateCall) readTabs(ctx context.Context, shown []wire.Tab, options saveOptions) (map[string]login.Items, error) {
	found := map[string]login.Items{}
	for _, tab := range shown {
		origin := login.OriginOf(tab.URL)
		err := inShown(ctx, s.Call, tab, func(ctx context.Context, p *page.Page) error {
			if p.Loading().Failure != "" {
				return nil // the browser's error page has none
			}
			items, err := login.Session.Read(ctx, p, origin)
			if err == nil && (len(items) > 0 || found[origin] == nil) {
				found[origin] = items
				if options.closing {
					s.Session.Storage().Offer(origin, items, tab.TabID)
				}
			}
			return err
		})
		if err := s.warn(ctx, err, "The sessionStorage of tab %d was not saved", tab.TabID); err != nil {
			return nil, err
		}
	}
	all := s.Session.Storage().Waiting()
	maps.Copy(all, found)
	return all, nil
}

// How long a host's own save or load may take.
const keepingTimeout = 2 * time.Minute

// keepLogin answers the calls with which the host of a launched browser keeps a login in a file. The relay routes none of them.
func keepLogin(_ context.Context, c *call.Call) error {
	var args wire.KeptLogin
	if err := wire.ParseJSON(c.Frame.Body, &args); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), keepingTimeout)
	defer cancel()
	s := &stateCall{Call: c}
	if c.Frame.Method == wire.SaveLogin {
		// The file is the one that the browser started from, in our own folder.
		return s.save(ctx, args.Path, saveOptions{overwrite: true, routine: true, closing: args.Closing})
	}
	return s.load(ctx, args.Path)
}
