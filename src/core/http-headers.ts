/** The headers that frame a message or steer its connection. */
export const SET_BY_HTTP =
  /^(host|content-length|transfer-encoding|connection|keep-alive|upgrade|te|trailer|expect|proxy-.*)$/i;
