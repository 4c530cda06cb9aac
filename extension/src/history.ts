// The search of the browser's history that core/port/profile.go describes.

interface Query {
  words: string;
  from?: string;
  to?: string;
  limit: number;
}

async function search({ words, from, to, limit }: Query) {
  // Without a start, the browser searches only the last day.
  const startTime = from ? Math.max(Date.parse(from), 0) : 0;
  const endTime = to ? Math.max(Date.parse(to), 1) : undefined;
  const pages = await chrome.history.search({ text: words, startTime, endTime, maxResults: limit });
  return Promise.all(
    pages.map(async ({ title = "", url = "", lastVisitTime: time = 0 }) => {
      // A page's last visit may be later than the one that was found.
      if (endTime && time >= endTime) {
        const visits = await chrome.history.getVisits({ url });
        time = visits.reduce((latest, { visitTime = 0 }) => Math.max(latest, visitTime < endTime ? visitTime : 0), 0);
      }
      return { title, url, time: Math.floor(time), offset: -new Date(time).getTimezoneOffset() };
    }),
  );
}

export const historyOperations = { "history.search": search };
