import { generateKeyPairSync } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { applySecretsGate } from '../../src/secrets/gate.js';
import { parseRows, pseudoRandomText } from '../support/secrets.js';

const PHRASE = 'ripple gadget oyster canvas bitter lunar fossil timber velvet orbit hazard maple';
const HEX_KEY = pseudoRandomText(64, '0123456789abcdef');
const KEY_BYTES = [...Buffer.from(pseudoRandomText(64))].map((byte, index) => (byte * 31 + index * 7) % 256);
/** § is a password that a person chose, ¤ a generated key, ¥ a wallet's key, ¢ a recovery phrase and ß 64 bytes. */
const VALUES = {
  '§': 'k9Plum!tree',
  '¤': pseudoRandomText(43),
  '¥': `0x${HEX_KEY}`,
  '¢': PHRASE,
  ß: KEY_BYTES.join(', '),
};
const fill = (template) => template.replaceAll('→', '\t').replace(/[§¤¥¢ß]/g, (mark) => VALUES[mark]);

test.each(
  parseRows(String.raw`
keys.json {"keys": [{"d": "¤", "kty": "OKP", "x": "AAAB"}, {"kty": "oct", "key_ops": ["sign"], "k": "¤"}]}
a.ts importJWK({ kty: 'EC', crv: 'P-256', d: '¤' });
a.py JWK = "{\"kty\":\"EC\",\"d\":\"¤\"}"
a.json {"jwk": "{\"kty\":\"EC\",\"d\":\"¤\"}"}
a.yml keys:¶  - kty: EC¶    d: ¤¶  - d: ¤¶    kty: EC
a.json {"keyData": {"typeUrl": "a", "value": "¤", "keyMaterialType": "SYMMETRIC"}}
a.xml <RSAKeyValue><Modulus>AAAB</Modulus><Exponent>AQAB</Exponent><P>¤</P>¶<D>¤</D></RSAKeyValue>
a.ovpn <tls-auth>¶-----BEGIN OpenVPN Static key V1-----¶¤¶-----END OpenVPN Static key V1-----
a.js networks: { main: { accounts: [¶  "¥", // owner¶  "¥",¶] } }
a.js accounts: [process.env.DEPLOYER || '¥']
a.ts new ethers.Wallet('¥', provider); privateKeyToAccount("¥");
a.sh http -a me:§ shop.test/x
a.sh rman target sys/§@prod; expdp scott/§ tables=a
a.hcl encrypt = "¤="
a.json {"auth": {"apikey": [{"key": "value", "value": "¤"}, {"key": "key", "value": "X-Api-Key"}]}}
a.html <pre>apiKey: &quot;¤&quot;</pre> <code>password = &#39;§&#39;</code>
a.html <div data-config="{&quot;token&quot;:&quot;¤&quot;,&quot;kty&quot;:&quot;oct&quot;,&quot;k&quot;:&quot;¤&quot;}">
a.html <span class="n">api_key</span> <span class="o">=</span> <span class="s2">&quot;¤&quot;</span>
a.html <tr><td>API key</td><td>¤</td></tr><dt>Password</dt><dd><code>§</code></dd>
a.htm <p>export API_KEY=¤</p>¶<pre>¶db_password: §¶</pre>
a.html <meta name="api-key" content="¤"><input type="password" id="a" value="§">
a.html <p>-----BEGIN RSA PRIVATE KEY-----<br>¤<br>¤<br/>-----END RSA PRIVATE KEY-----</p>
a.xml <step command="login --secret=&quot;§&quot;"/>
a.rb ACCESS_TOKEN_SALT = "§"; PASSWORD_PEPPER = '§'
web.yml basic_auth_users:¶  # staff¶  ada: §¶  "bo@shop.test": §¶tls_server_config: a12345678
traefik.yml users:¶  - "ada:＄apr1＄¤"¶  - bo:＄2y＄¤
a.yml authorization:¶  type: Bearer¶  credentials: §¶routing_key: ¤¶x-honeycomb-team: ¤
cloud.yml chpasswd:¶  list: |¶    root:§¶    ada:§¶  expire: false
shiro.ini [users]¶ada = §, admin¶bo = §, reader
a.properties jaas=PlainLoginModule required user_ada="§" user_bo="§";¶basic.auth.user.info=AB12:¤
a.yml - SFTP_USERS=ada:§:1001 bo:§
haproxy.cfg user ada insecure-password §
ks.cfg rootpw --plaintext §
a.conf sentinel auth-pass main §¶ldap_default_authtok = §¶user=ada:§¶Shared_Key §
snmpd.conf createUser monitor SHA-256 "§" AES "§"
frr.conf ip ospf message-digest-key 1 md5 §
squid.conf cache_peer proxy parent 3128 0 login=ada:§
a.ldif userPassword:: ¤
Caddyfile tls {¶  dns cloudflare ¤¶}
unattend.xml <AdministratorPassword>¶ <Value>§</Value>
a.sbt credentials += Credentials("Nexus", "nexus.shop.test", "ada", "§")
a.js url: 'https://mainnet.infura.io/v3/¤'
a.py Account.from_key("¥")
a.sol uint256 deployerPrivateKey = ¥; vm.startBroadcast(¥);
a.sh PK=¥; cast send --private-key ¥
a.js new HDWalletProvider("¢", url); const mnemonic =¶  '¢';
a.ts Wallet.fromPhrase('¢'); const config = { mnemonic: { phrase: "¢" } };
a.toml mnemonic = "¢"
a.yml SEED_PHRASE: ¢
a.md My recovery phrase is:¶¶¢¶
a.ts Keypair.fromSecretKey(Uint8Array.from([ß]));
state.json {"cookies": [{"name": "a", "value": "¤"}, {"name": "theme", "value": "dark"}]}
state.json {"origins": [{"localStorage": [{"name": "me", "value": "¤"}, {"name": "lang", "value": "en-GB"}]}]}
export.json [{"domain": ".shop.test", "name": "a", "value": "¤"}]
a.py requests.get(url, cookies={"sid": "¤", "theme": "dark"})
a.ts context.addCookies([{ name: 'sid', value: '¤', httpOnly: true }]);
jar #HttpOnly_shop.test→FALSE→/→FALSE→1924992000→a→¤¶shop.test→FALSE→/→FALSE→0→theme→dark
jar.lwp Set-Cookie3: sid="¤"; path="/"; domain="shop.test"
a.har {"headers": [{"name": "cookie", "value": "a=1; b=2; c=3; d=4; e=5; f=6; g=7; sid=¤; h=¤"}]}
a.har {"headers": [{"name": "Set-Cookie", "value": "sid=¤; Path=/; HttpOnly"}]}
a.har {¶  "name": "Authorization",¶  "value": "Token ¤"¶}
a.har {"postData": {"text": "user=me&password=§", "params": [{"name": "password", "value": "§"}]}}
a.log Cookie: a=1; b=2; c=3; d=4; e=5; f=6; g=7; sid=¤
a.sh curl -b 'theme=dark; sid=¤' https://shop.test; curl --cookie "sid=¤" https://shop.test
a.js document.cookie = "sid=¤; path=/"; const SESSION_COOKIE = '¤';
outputs.json {"dsn": {"sensitive": true, "type": "string", "value": "§"}, "zone": {"sensitive": false, "value": "north-12"}}
postman.json {"values": [{"key": "login", "value": "§", "type": "secret"}]}
auth.json {"github-oauth": {"github.com": "¤"}, "bearer": {"repo.shop.test": "¤"}}
.yarnrc.yml npmScopes:¶  shop:¶    npmAuthIdent: ¤¶    npmAuthToken: ¤
.yarnrc "//registry.shop.test/:_authToken" "¤"
.bundle/config BUNDLE_GEMS__SHOP__TEST: "me:§"¶BUNDLE_PATH: "vendor/bundle2"
NuGet.config <add key="ClearTextPassword" value="§" />
settings.php ＄settings['hash_salt'] = '¤';
devise.rb config.pepper = '¤'
secrets.yml production:¶  secret_key_base: ¤
web.config <machineKey validationKey="¤" decryptionKey="¤" />
wpa_supplicant.conf psk="§"
wg0.conf PrivateKey = ¤¶PresharedKey = ¤
vm.args -setcookie §
a.yml RABBITMQ_ERLANG_COOKIE: §
a.go sql.Open("mysql", "app:§@unix(/run/db)/x")
a.json {"url": "postgres:\/\/app:§@db.shop.test\/x"}
a.sh export https_proxy=me:§@proxy.shop.test:8080
a.cs "Server=db;Uid=app;Pwd={§};"
a.log GET /a _shop_session=¤
a.sh smbclient //host/share -U me%§ && lftp -u me,§ host
a.sh zip -r -P § a.zip b; openssl enc -aes-256-cbc -k § -in a
a.sh rabbitmqctl add_user me § && net user me § /add
init.txt Unseal Key 1: ¤¶vault operator unseal ¤
router.cfg enable secret 0 §¶username me password 0 §¶snmp-server community § RO
users.acl user app on >§ ~* +@all
wifi.xml <keyMaterial>§</keyMaterial>
`),
)('replaces only the value in %s: %s', (path, template) => {
  const { text } = applySecretsGate(path, fill(template));
  expect(text).toBe(fill(template.replace(/[§¤¥¢ß]/g, '[REDACTED]')));
  expect(applySecretsGate(path, text)).toEqual({ text, redactions: [] });
});

test.each([
  ['.yarnrc.yml', 'npmAuthIdent: "§"', 'me:k9Plum!tree'],
  ['.yarnrc.yml', 'npmAuthIdent: §', 'me:swordfish'],
  ['a.yml', 'creds: "§"', 'me:k9Plum!tree'],
  ['pip.conf', 'index-url = https://aws:§@shop.test/simple', pseudoRandomText(1500)],
  ['keys.log', `CLIENT_RANDOM ${'0'.repeat(64)} §\n`, HEX_KEY],
  ['a.properties', 'sonar.login=§', HEX_KEY.slice(24)],
  ['a.sh', 'get "me?access_token=§"', `123456789012345|${pseudoRandomText(27)}`],
  ['compose.yml', '- JWT_SECRET=§', 'plums'],
  ['values.yml', 'SECRET_KEY: §', 'plums'],
  ['.npmrc', '_auth=§', btoa('me:swordfish')],
  ['registry.json', '{"auths": {"host": {"auth": "§"}}}', btoa('me:swordfish')],
  ['a.php', "define( 'NONCE_SALT', '§' );", `}~ <${pseudoRandomText(30)}`],
  ['a.json', '[{"domain": "shop.test", "name": "a", "value": "§"}]', `s%3A${pseudoRandomText(24)}.a%2Fb`],
  ['a.go', 'sql.Open("mysql", "app:§@tcp(db)/x")', 'k9/Pl:um!'],
])('replaces the whole value in %s: %s', (path, template, value) => {
  expect(applySecretsGate(path, template.split('§').join(value)).text).toBe(template.replace('§', '[REDACTED]'));
});

test.each([
  ['rsa', { modulusLength: 2048 }, ['pkcs1', 'pkcs8']],
  ['ec', { namedCurve: 'P-256' }, ['sec1', 'pkcs8']],
  ['ed25519', {}, ['pkcs8']],
])('redacts the private half of an %s key, as a JWK and as DER', (algorithm, options, encodings) => {
  const { privateKey, publicKey } = generateKeyPairSync(algorithm, options);
  const jwk = privateKey.export({ format: 'jwk' });
  const redacted = Object.fromEntries(Object.keys(jwk).map((key) => [key, '[REDACTED]']));
  expect(JSON.parse(applySecretsGate('a.json', JSON.stringify(jwk, null, 2)).text)).toEqual({
    ...redacted,
    ...publicKey.export({ format: 'jwk' }),
  });
  for (const type of encodings) {
    const der = privateKey.export({ format: 'der', type }).toString('base64');
    expect(applySecretsGate('A.java', `load("${der}");`).text).toBe('load("[REDACTED]");');
  }
});

test.each(
  parseRows(`
a.json {"keys": [{"kty": "RSA", "n": "¤", "e": "AQAB"}], "icon": {"d": "¤"}}
a.ts const jwk = { kty: 'EC', d: encodedScalar256Bits };
a.ts const txHash = '¥', walletTxHash = '¥', root = '¥';
a.js mnemonic: 'test test test test test test test test test test test junk'
a.md The seed phrase: write these words down and keep them away from every other person
a.ts const colors = '¢';
a.html <label>Password</label><input type="password" name="password" value="{{ form.password }}"><td>Token</td><td>Expired</td>
a.html <p>Set <code>apiKey: &quot;your-api-key&quot;</code>, then enter your password: it is <b>required</b>.</p>
a.yml basic_auth_users:¶  ada: ＄{ADA_HASH}¶server_name: shop-frontend-1¶routing_key: orders.created.v1
a.md Open http://localhost:3000 and write to me@shop.test/ or see redis://cache:port or ssh me@shop.test:22
a.md See https://shop.test: write to me@shop.test.
a.ts res.cookie('sid', id, { domain: 'shop.test', httpOnly: true }); const SESSION_COOKIE = 'shop.session-token';
a.ts headers: { Cookie: ´sid=＄{sessionIdentifier}; theme=dark´ }
a.json {"headers": [{"name": "Authorization", "value": "Bearer {{accessToken}}"}, {"name": "ETag", "value": "¤"}]}
a.cs ＄"Server={host};Pwd={password2};"
a.md Call sip:alice2024@pbx.shop.test:5060, or see [http://host:80](mailto:me@shop.test)
a.py jwt.encode(claims, app.config.get('SECRET_KEY')); jwt.decode(token, os.getenv('SIGNING'))
a.sh gpg --recv-keys 9F3C1E7AB2D84C60915BE7A3D0C4F8261B7E95A0
external-secret.yml - secretKey: dbuser¶  remoteRef: {}
a.php Route::middleware(['auth' => 'auth:sanctum']);
.bundle/config BUNDLE_BUILD__PG: "--with-pg-config=/opt/pg16"
a.txt http://localhost:4873/@a/b https://shop.test:8443/users/me@shop.test http://api:3000/@vite/client
a.txt ssh://git@host.test:team/app.git@v1 file://C:/Users/me@work/a http://[::1]:80/@a
a.txt sqlserver://db:1433;user=me@shop postgres://db:5432/x?user=me@shop http://host:＄{PORT}/@fs/a
a.js const url = "postgres://app:"+password+"@db", other = {"a":"http://host:80","b":"me@shop.test"};
a.sh psql postgres://app:"＄PW"@db postgres://app:＄db_pass2@db postgres://<user>:<password>@db
a.py url = f"postgres://app:{quote(settings.db['pw'])}@db" or "postgres://app:%(pw)s@db"
`),
)('redacts nothing in %s: %s', (path, template) => {
  expect(applySecretsGate(path, fill(template))).toEqual({ text: fill(template), redactions: [] });
});

test('a value with tags or entities inside is redacted whole, and reported once', () => {
  expect(applySecretsGate('a.html', '<p>Log in.</p>\n<pre>DB_PASSWORD=k9<b>Plum</b>&#33;tree&#x21;4</pre>')).toEqual({
    text: '<p>Log in.</p>\n<pre>DB_PASSWORD=[REDACTED]<b>[REDACTED]</b>[REDACTED]</pre>',
    redactions: [{ line: 2, rule: 'password' }],
  });
});

describe('a password in a URL', () => {
  test.each(
    String.raw`a/b?c9 #k9Plum k9{Plum k9}Plum <k9Plum k9>Plum k9\Plum k9'Plum $k9!Plum %k9!Plum :k9!Plum p@ss/w0rd p@ss@w0rd 12#Plum 12/Plum! 12?Plum [k9]Plum k9;Plum=`.split(
      ' ',
    ),
  )('is redacted whole: %s', (password) => {
    for (const template of [
      'URL = "postgres://app:§@db.shop.test/x?user=a@b"',
      'url: https://me@shop.test:§@proxy:3128',
    ])
      expect(applySecretsGate('a.yml', template.split('§').join(password)).text).toBe(
        template.replace('§', '[REDACTED]'),
      );
  });

  test.each(['URL = "https://app:§@proxy"', 'url: mysql://app:§@10.0.0.4/shop', 'amqp://app:§@queue:5672 is up'])(
    'may contain spaces: %s',
    (template) => {
      for (const password of ['correct horse battery', 'k9 Plum!'])
        expect(applySecretsGate('a.yml', template.replace('§', password)).text).toBe(
          template.replace('§', '[REDACTED]'),
        );
    },
  );

  test.each([10, 16, 32])('is redacted whole at least 99 times in 100, with %i characters of any kind', (length) => {
    const alphabet = Array.from({ length: 94 }, (_, index) => String.fromCharCode(33 + index))
      .join('')
      .replace(/["\\]/g, '');
    const missed = Array.from({ length: 2000 }, (_, seed) => pseudoRandomText(length, alphabet, seed)).filter(
      (password) =>
        applySecretsGate('a.py', `URL = "mysql://app:${password}@db/x"`).text !== 'URL = "mysql://app:[REDACTED]@db/x"',
    );
    expect(missed.slice(20)).toEqual([]);
  });
});

test.each([
  ['.aws/sso/cache/0a1b.json', '{}'],
  ['.config/gcloud/legacy_credentials/me/adc.json', '{}'],
  ['.config/rclone/rclone.conf', '[remote]'],
  ['config/secrets/prod/prod.decrypt.private.php', '<?php'],
  ['terraform.tfstate.1924992000.backup', '{}'],
  ['pulled.json', JSON.stringify({ version: 4, terraform_version: '1.9.0', resources: [] }, null, 2)],
  ['plan.json', JSON.stringify({ format_version: '1.2', terraform_version: '1.9.0' })],
  ['cluster.yml', '# staging\n---\nkind: Config\napiVersion: v1\nusers:\n- user:\n    token: "abcdef"\n'],
  ['cluster.json', JSON.stringify({ kind: 'Config', users: [{ user: { token: 'abcdef' } }] })],
  ['ceph.client.admin.keyring', `[client.admin]\n\tkey = ${pseudoRandomText(40)}\n`],
  ['mongo-keyfile', `${pseudoRandomText(64)}\n${pseudoRandomText(20)}\n`],
  ['pool/userlist.txt', '"app" "swordfish"\n'],
  ['postfix/sasl_passwd', '[smtp.shop.test]:587 me:swordfish'],
  ['signing', `untrusted comment: minisign secret key\n${pseudoRandomText(80)}\n`],
  ['id.json', JSON.stringify(KEY_BYTES)],
  ['words.txt', `${PHRASE}\n`],
  ['deployer.txt', HEX_KEY],
  ['UTC--2031', JSON.stringify({ crypto: { ciphertext: HEX_KEY, kdfparams: {}, mac: HEX_KEY } })],
])('withholds %s', (path, text) => {
  expect(applySecretsGate(path, text)).toEqual({ withheld: expect.any(String) });
});
