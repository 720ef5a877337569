import { useState } from 'react';
import { NavigationType, useLocation, useNavigationType } from 'react-router';
import { isRecord } from '../lib/json';

/** Where the list was left for an event's page. It is kept for the tab, so it outlasts a reload. */
export interface Place {
  /** The list's filters, and its entry in the browser's history. */
  search: string;
  locationKey: string;
  /** The row that was opened, and how far it was from the top of the window. */
  eventId: string;
  timestamp: string;
  top: number;
}

const KEY = 'axiom.listPlace';

export const rememberPlace = (place: Place) => sessionStorage.setItem(KEY, JSON.stringify(place));

const lastPlace = () => JSON.parse(sessionStorage.getItem(KEY) ?? 'null') as Place | null;

/** The link from an event's page back to the list as it was left. */
export const backToList = () => ({
  to: `/events${lastPlace()?.search ?? ''}`,
  label: 'Events',
  state: { returnsToPlace: true },
});

/** The place that the list has yet to return to, if the user came back to it. */
export function useReturnPlace(): [Place | undefined, onReturned: () => void] {
  const location = useLocation();
  const isByHistory = useNavigationType() === NavigationType.Pop;
  const [place, setPlace] = useState(() => {
    const last = lastPlace();
    const state: unknown = location.state;
    const isBack = isByHistory
      ? last?.locationKey === location.key
      : isRecord(state) && state.returnsToPlace === true;
    return isBack && last ? last : undefined;
  });
  const onReturned = () => {
    sessionStorage.removeItem(KEY);
    setPlace(undefined);
  };
  return [place?.search === location.search ? place : undefined, onReturned];
}
