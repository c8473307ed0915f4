// @ts-check
// Runs the official x402 facilitator and client against the anvil at the URL in its
// argument. It prints its own URL, and serves on loopback until stdin closes.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { x402Facilitator } from '@x402/core/facilitator';
import { toFacilitatorEvmSigner } from '@x402/evm';
import { ExactEvmScheme as ClientScheme } from '@x402/evm/exact/client';
import { ExactEvmScheme as FacilitatorScheme } from '@x402/evm/exact/facilitator';
import { decodePaymentResponseHeader, wrapFetchWithPayment, x402Client } from '@x402/fetch';
import solc from 'solc';
import { createTestClient, defineChain, http, publicActions, walletActions } from 'viem';
import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts';

const network = 'eip155:84532';
const usdc = '0x036CbD53842c5426634e7929541eC2318f3dCF7e';

const relayer = privateKeyToAccount(generatePrivateKey());
const chain = createTestClient({
  mode: 'anvil',
  account: relayer,
  chain: defineChain({ id: 84532, name: 'anvil', nativeCurrency: { name: 'Ether', symbol: 'ETH', decimals: 18 }, rpcUrls: { default: { http: [process.argv[2]] } } }),
  transport: http(),
  pollingInterval: 50,
}).extend(publicActions).extend(walletActions);

const { abi, evm } = JSON.parse(solc.compile(JSON.stringify({
  language: 'Solidity',
  sources: { token: { content: readFileSync(new URL('Token.sol', import.meta.url), 'utf8') } },
  settings: { viaIR: true, optimizer: { enabled: true }, outputSelection: { token: { Token: ['abi', 'evm.deployedBytecode.object'] } } },
}))).contracts.token.Token;
await chain.setCode({ address: usdc, bytecode: `0x${evm.deployedBytecode.object}` });
await chain.setBalance({ address: relayer.address, value: 10n ** 20n });

const signer = toFacilitatorEvmSigner(/** @type {any} */ ({ ...chain, address: relayer.address }));
const facilitator = new x402Facilitator().register(network, new FacilitatorScheme(signer));
let losesNextAnswer = false;

/**
 * Posts JSON.
 * @param {typeof fetch} send
 * @param {string} url
 * @param {unknown} body
 */
const post = (send, url, body) => send(url, { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) });

/** @type {Record<string, (body: any) => Promise<unknown>>} */
const routes = {
  '/verify': (body) => facilitator.verify(body.paymentPayload, body.paymentRequirements),
  async '/settle'(body) {
    const answer = await facilitator.settle(body.paymentPayload, body.paymentRequirements);
    if (losesNextAnswer) {
      losesNextAnswer = false;
      throw new Error('the answer was lost');
    }
    return answer;
  },
  '/lose-next-answer': async () => (losesNextAnswer = true),
  async '/wallet'({ units }) {
    const key = generatePrivateKey();
    const { address } = privateKeyToAccount(key);
    const hash = await chain.writeContract({ address: usdc, abi, functionName: 'mint', args: [address, BigInt(units)] });
    await chain.waitForTransactionReceipt({ hash });
    return { key, address };
  },
  '/balance': async ({ address }) => Number(await chain.readContract({ address: usdc, abi, functionName: 'balanceOf', args: [address] })),
  // Deposits with the official client, and gets a key as docs/payments.md says.
  async '/buy'({ key, gateway, usd }) {
    const account = privateKeyToAccount(key);
    const paying = wrapFetchWithPayment(fetch, new x402Client().register(network, new ClientScheme(account)));
    const deposit = await post(paying, `${gateway}/v1/deposits`, { usd });
    const asked = { gateway, wallet: account.address };
    const { challenge } = /** @type {{challenge: string}} */ (await (await post(fetch, `${gateway}/v1/wallet/challenges`, asked)).json());
    const signature = await account.signMessage({ message: `Issue a memo key.\nGateway: ${gateway}\nWallet: ${account.address}\nChallenge: ${challenge}` });
    const me = await (await post(fetch, `${gateway}/v1/wallet/keys`, { ...asked, challenge, signature })).json();
    return { receipt: decodePaymentResponseHeader(deposit.headers.get('PAYMENT-RESPONSE') ?? ''), me };
  },
};

const server = createServer(async (request, response) => {
  try {
    response.end(JSON.stringify(await routes[request.url ?? ''](await json(request))));
  } catch (error) {
    response.writeHead(500).end(String(error));
  }
});
server.listen(0, '127.0.0.1', () => console.log(`Listening on 127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`));
process.stdin.resume().on('end', () => process.exit());
